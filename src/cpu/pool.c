/* A caller offers its call to sleeping workers, starts on the pieces itself, and withdraws the
 * offers that are still open when the pieces run out. It therefore waits only for workers that are
 * already at work. There is no lock or condition variable, since a worker that the scheduler has
 * set aside could hold up the caller in either.
 *
 *     ABSENT --start--> a call --accept--> BUSY --finish--> IDLE --dismiss--> LEAVING --> ABSENT
 *                       a call <--offer, withdraw---------> IDLE
 */
#include "cpu/pool.h"

#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>
#include <warpix/context.h>

#include "base/float_mode.h"
#include "base/portable.h"
#include "cpu/cores.h"
#include "cpu/quota.h"

enum {
    MAX_WORKERS = WPX_MAX_THREADS - 1,
    /* About what it costs to sleep and be woken. The last pieces often end sooner. */
    POLL_NANOSECONDS = 50 * 1000
};

typedef struct pool_call {
    void (*run)(const void *job, int64_t piece, int32_t worker);
    const void *job;
    int64_t pieces;
    cpu_set_t cores;
    _Atomic int64_t next_piece;
    _Atomic int32_t workers_joined;
    sem_t worker_finished;

    /* Only the caller uses these. */
    int32_t slots; /* how many of the pool's workers it may ask */
    int32_t offers, most_offers;
    bool start_failed;
} pool_call;

typedef struct pool_worker {
    _Atomic(void *) state; /* one of those below, or the pool_call that is on offer */
    sem_t wake;
    bool has_semaphore;
} pool_worker;

static char states[3];
#define ABSENT NULL
#define IDLE (&states[0])
#define BUSY (&states[1])
#define LEAVING (&states[2])

static pool_worker workers[MAX_WORKERS];
static _Atomic int32_t living_callers;
static pthread_key_t caller_key; /* set in each thread that living_callers counts */
static bool pool_is_ready;

static bool change_state(pool_worker *worker, void *from, void *to) {
    return worker->state == from && atomic_compare_exchange_strong(&worker->state, &from, to);
}

static bool run_next_piece(pool_call *call, int32_t worker) {
    int64_t piece = call->next_piece++;
    if (piece < call->pieces)
        call->run(call->job, piece, worker);
    return piece < call->pieces;
}

static void help(pool_call *call, cpu_set_t *own_cores) {
    if (!CPU_EQUAL(own_cores, &call->cores)) {
        *own_cores = call->cores;
        sched_setaffinity(0, sizeof *own_cores, own_cores);
    }
    int32_t worker = ++call->workers_joined;
    while (run_next_piece(call, worker)) {
    }
}

static void *work(void *slot) {
    pool_worker *self = slot;
    cpu_set_t own_cores;
    CPU_ZERO(&own_cores);
    wpx_use_default_float_mode();
    for (void *state = self->state; state != LEAVING; state = self->state) {
        if (state == IDLE) {
            sem_wait(&self->wake);
        } else if (change_state(self, state, BUSY)) {
            pool_call *call = state;
            help(call, &own_cores);
            self->state = IDLE; /* first, so that the caller's next call finds this worker free */
            sem_post(&call->worker_finished);
        }
    }
    self->state = ABSENT;
    return NULL;
}

/* A worker's own faults stay open: if they were blocked, they would bypass the program's handlers.
 */
static void block_signals(sigset_t *previous) {
    static const int faults[] = {SIGBUS, SIGFPE, SIGILL, SIGSEGV, SIGSYS, SIGTRAP};
    sigset_t blocked;
    sigfillset(&blocked);
    for (size_t i = 0; i < sizeof faults / sizeof *faults; i++)
        sigdelset(&blocked, faults[i]);
    pthread_sigmask(SIG_SETMASK, &blocked, previous);
}

static bool start_worker(pool_worker *worker, const cpu_set_t *cores) {
    if (!worker->has_semaphore) {
        worker->has_semaphore = true;
        sem_init(&worker->wake, 0, 0);
    }
    pthread_t thread;
    sigset_t callers_signals;
    block_signals(&callers_signals);
    bool started = pthread_create(&thread, NULL, work, worker) == 0;
    pthread_sigmask(SIG_SETMASK, &callers_signals, NULL);
    if (!started) {
        worker->state = ABSENT;
        return false;
    }
    /* It would otherwise queue behind a caller that is pinned to one core. */
    pthread_setaffinity_np(thread, sizeof *cores, cores);
    pthread_setname_np(thread, "warpix");
    pthread_detach(thread);
    return true;
}

static bool wants_workers(const pool_call *call) {
    return call->offers < call->most_offers && call->next_piece < call->pieces - 1;
}

static void make_offers(pool_call *call) {
    for (pool_worker *worker = workers; worker < workers + call->slots && wants_workers(call);
         worker++) {
        if (change_state(worker, IDLE, call)) {
            sem_post(&worker->wake);
            call->offers++;
        } else if (!call->start_failed && change_state(worker, ABSENT, call)) {
            call->start_failed = !start_worker(worker, &call->cores);
            call->offers += !call->start_failed;
        }
    }
}

static int64_t nanoseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (int64_t)now.tv_sec * 1000000000 + now.tv_nsec;
}

static void finish_call(pool_call *call) {
    int32_t accepted = call->offers;
    for (int32_t slot = 0; slot < call->slots && accepted; slot++)
        accepted -= change_state(&workers[slot], call, IDLE);

    int64_t poll_until = nanoseconds_now() + POLL_NANOSECONDS;
    while (accepted && nanoseconds_now() < poll_until)
        accepted -= sem_trywait(&call->worker_finished) == 0;
    while (accepted)
        accepted -= sem_wait(&call->worker_finished) == 0; /* a signal can interrupt it */
}

/* Workers leave with the last thread that used them, or they would keep the process alive after
 * main has called pthread_exit. */
static void forget_caller(void *unused) {
    (void)unused;
    if (--living_callers)
        return;
    for (pool_worker *worker = workers; worker < workers + MAX_WORKERS; worker++)
        if (change_state(worker, IDLE, LEAVING))
            sem_post(&worker->wake);
}

/* A forked child has none of its parent's threads, and starts its own. */
static void empty_pool(void) {
    for (pool_worker *worker = workers; worker < workers + MAX_WORKERS; worker++) {
        if (worker->state != ABSENT || worker->has_semaphore) {
            worker->state = ABSENT;
            worker->has_semaphore = false;
        }
    }
    living_callers = pthread_getspecific(caller_key) != NULL;
}

static void prepare_pool(void) {
    pool_is_ready = pthread_key_create(&caller_key, forget_caller) == 0 &&
                    pthread_atfork(NULL, NULL, empty_pool) == 0;
}

static bool register_caller(void) {
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, prepare_pool);
    if (!pool_is_ready)
        return false;
    if (pthread_getspecific(caller_key))
        return true;
    if (pthread_setspecific(caller_key, workers) != 0)
        return false;
    living_callers++;
    return true;
}

static void share_pieces(pool_call *call, int32_t threads) {
    /* Workers use this thread's stack until the call ends. */
    int cancel_state;
    pthread_setcancelstate(PTHREAD_CANCEL_DISABLE, &cancel_state);
    int32_t cores = wpx_process_cores(&call->cores);
    call->slots = WPX_MIN(WPX_MAX(cores, threads) - 1, MAX_WORKERS);
    call->most_offers = (int32_t)WPX_MIN(threads, call->pieces) - 1;
    sem_init(&call->worker_finished, 0, 0);
    do
        make_offers(call); /* each time, since another call may have released workers */
    while (run_next_piece(call, 0));
    finish_call(call);
    sem_destroy(&call->worker_finished);
    pthread_setcancelstate(cancel_state, NULL);
}

void wpx_run_pieces(int32_t threads, int64_t pieces,
                    void (*run)(const void *job, int64_t piece, int32_t worker), const void *job) {
    femode_t callers_mode = wpx_use_default_float_mode();
    if (threads > 1 && pieces > 1 && register_caller()) {
        share_pieces(&(pool_call){.run = run, .job = job, .pieces = pieces}, threads);
    } else {
        for (int64_t piece = 0; piece < pieces; piece++)
            run(job, piece, 0);
    }
    fesetmode(&callers_mode);
}

int32_t wpx_usable_threads(int32_t wanted) {
    if (wanted <= 1)
        return 1;
    cpu_set_t cores;
    int32_t count = wpx_process_cores(&cores);
    return WPX_MIN(wanted, count);
}

/* 0 if the variable is unset or malformed. Of a list such as "4,2", the first number counts. */
static int32_t threads_from_environment(void) {
    const char *text = getenv("OMP_NUM_THREADS");
    if (!text)
        return 0;
    char *end;
    long threads = strtol(text, &end, 10);
    end += strspn(end, " \t");
    return threads > 0 && (!*end || *end == ',') ? (int32_t)WPX_MIN(threads, WPX_MAX_THREADS) : 0;
}

int32_t wpx_default_threads(void) {
    int32_t threads = threads_from_environment();
    if (threads)
        return threads;
    int32_t quota = wpx_process_quota();
    return wpx_usable_threads(WPX_MIN(quota, WPX_MAX_THREADS));
}
