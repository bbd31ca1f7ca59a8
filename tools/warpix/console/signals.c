#include "console/signals.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <warpix/output.h>

static sigset_t interruptions;
static sem_t started;

/* A thread and not a handler, since it must take a lock. */
static void *await_interruption(void *unused) {
    sem_post(&started);
    int number = SIGTERM;
    sigwait(&interruptions, &number);
    wpx_output_abandon_all();
    /* Dying of the signal tells a shell to stop its loop too. */
    pthread_sigmask(SIG_UNBLOCK, &interruptions, NULL);
    (void)raise(number);
    return unused;
}

void guard_outputs(void) {
    (void)signal(SIGPIPE, SIG_IGN);
    (void)signal(SIGXFSZ, SIG_IGN);

    static const int numbers[] = {SIGHUP, SIGINT, SIGTERM};
    sigemptyset(&interruptions);
    for (size_t i = 0; i < sizeof numbers / sizeof *numbers; i++) {
        /* Those that nohup or a background job ignores stay ignored. */
        struct sigaction inherited;
        if (sigaction(numbers[i], NULL, &inherited) == 0 && inherited.sa_handler != SIG_IGN)
            sigaddset(&interruptions, numbers[i]);
    }
    wpx_output_start_tracking();
    pthread_sigmask(SIG_BLOCK, &interruptions, NULL);
    pthread_t waiter;
    sem_init(&started, 0, 0);
    if (pthread_create(&waiter, NULL, await_interruption, NULL) != 0) {
        pthread_sigmask(SIG_UNBLOCK, &interruptions, NULL);
        return;
    }
    pthread_detach(waiter);
    sem_wait(&started); /* a sanitizer takes a thread that is still starting at exit for a leak */
}
