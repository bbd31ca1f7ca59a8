/* The pool of workers. A fault in it tends to show as a hang, which the alarm in main ends. */
#include <errno.h>
#include <fenv.h>
#include <pthread.h>
#include <semaphore.h>
#include <signal.h>
#include <stdatomic.h>
#include <unistd.h>

#include "cpu/pool.h"
#include "support/suite.h"

enum {
    MOST_THREADS = 6,
    MOST_PIECES = 40,
    CALLERS = 4,
    SUITE_SECONDS = 300
};

static _Atomic int32_t quota = INT32_MAX;
static _Atomic int starts_allowed = INT32_MAX, workers_started, workers_alive;
static sem_t *_Atomic start_gate; /* if set, a new worker waits here before it enters the pool */

typedef struct worker_start {
    void *(*run)(void *);
    void *argument;
    sem_t *gate;
} worker_start;

static void *run_worker(void *argument) {
    worker_start start = *(worker_start *)argument;
    free(argument);
    if (start.gate)
        sem_wait(start.gate);
    start.run(start.argument);
    workers_alive--;
    return NULL;
}

// NOLINTBEGIN(bugprone-reserved-identifier): the linker's --wrap gives these names
__typeof__(pthread_create) __real_pthread_create, __wrap_pthread_create;
int32_t __wrap_wpx_process_quota(void);

int __wrap_pthread_create(pthread_t *thread, const pthread_attr_t *attributes, void *(*run)(void *),
                          void *argument) {
    if (starts_allowed-- <= 0)
        return EAGAIN;
    worker_start *start = malloc(sizeof *start);
    *start = (worker_start){run, argument, start_gate};
    workers_started++;
    workers_alive++;
    return __real_pthread_create(thread, attributes, run_worker, start);
}

int32_t __wrap_wpx_process_quota(void) {
    return quota;
}
// NOLINTEND(bugprone-reserved-identifier)

/* Plain counters, so that ThreadSanitizer checks the order that the pool promises. */
typedef struct tally {
    int32_t threads;
    int runs_of_piece[MOST_PIECES], runs_by_worker[MOST_THREADS];
    atomic_bool is_working[MOST_THREADS], broke_a_rule;
} tally;

static void count_piece(const void *job, int64_t piece, int32_t worker) {
    tally *counts = (tally *)job;
    if (worker < 0 || worker >= counts->threads ||
        atomic_exchange_explicit(&counts->is_working[worker], true, memory_order_relaxed)) {
        counts->broke_a_rule = true;
        return;
    }
    counts->runs_of_piece[piece]++;
    counts->runs_by_worker[worker]++;
    if (piece % 16 == 1)
        usleep(1); /* lets workers in, even on one core */
    atomic_store_explicit(&counts->is_working[worker], false, memory_order_relaxed);
}

static bool each_piece_runs_once(int32_t threads, int pieces) {
    tally counts = {.threads = threads};
    wpx_run_pieces(threads, pieces, count_piece, &counts);
    int runs = 0;
    for (int worker = 0; worker < threads; worker++)
        runs += counts.runs_by_worker[worker];
    for (int piece = 0; piece < MOST_PIECES; piece++)
        if (counts.runs_of_piece[piece] != (piece < pieces))
            return false;
    return runs == pieces && !counts.broke_a_rule;
}

/* What each thread of a call found, once all of them were in it together. */
typedef struct meeting {
    pthread_barrier_t all_present;
    int rounding[MOST_THREADS];
    sigset_t blocked[MOST_THREADS];
    cpu_set_t cores[MOST_THREADS];
} meeting;

static void attend(const void *job, int64_t piece, int32_t worker) {
    (void)piece;
    meeting *found = (meeting *)job;
    pthread_barrier_wait(&found->all_present);
    found->rounding[worker] = fegetround();
    pthread_sigmask(SIG_BLOCK, NULL, &found->blocked[worker]);
    sched_getaffinity(0, sizeof(cpu_set_t), &found->cores[worker]);
}

static void meet(int32_t threads, meeting *found) {
    pthread_barrier_init(&found->all_present, NULL, (unsigned)threads);
    wpx_run_pieces(threads, threads, attend, found);
    pthread_barrier_destroy(&found->all_present);
}

/* The main thread never calls the pool, so each scene starts with no workers and must end with
 * none. A scene returns its argument, or NULL if it fails. */
static void play(void *(*scene)(void *), int callers) {
    workers_started = 0;
    pthread_t threads[CALLERS];
    void *passed[CALLERS];
    for (int i = 0; i < callers; i++)
        assert_int_equal(__real_pthread_create(&threads[i], NULL, scene, passed), 0);
    for (int i = 0; i < callers; i++)
        pthread_join(threads[i], &passed[i]);
    while (workers_alive)
        usleep(100);
    starts_allowed = INT32_MAX;
    for (int i = 0; i < callers; i++)
        assert_non_null(passed[i]);
}

static void *call_in_every_shape(void *passed) {
    for (int round = 0; round < repeats(10); round++)
        for (int32_t threads = 1; threads <= MOST_THREADS; threads++)
            for (int pieces = 0; pieces <= MOST_PIECES; pieces += 1 + pieces / 4)
                if (!each_piece_runs_once(threads, pieces))
                    return NULL;
    return passed;
}

TEST(workers_are_reused_and_leave_with_their_last_caller) {
    play(call_in_every_shape, 1);
    assert_in_range(workers_started, 1, MOST_THREADS - 1);
}

TEST(several_threads_call_at_once) {
    play(call_in_every_shape, CALLERS);
}

TEST(a_call_goes_on_with_the_threads_that_start) {
    for (int allowed = 0; allowed < 2; allowed++) {
        starts_allowed = allowed;
        play(call_in_every_shape, 1);
        assert_int_equal(workers_started, allowed);
    }
}

static void *call_with_a_stalled_worker(void *passed) {
    static sem_t gate;
    sem_init(&gate, 0, 0);
    start_gate = &gate;
    bool is_right = each_piece_runs_once(2, MOST_PIECES);
    start_gate = NULL;
    sem_post(&gate);
    return is_right ? passed : NULL;
}

TEST(a_call_does_not_wait_for_a_worker_without_a_piece) {
    play(call_with_a_stalled_worker, 1);
    assert_int_equal(workers_started, 1);
}

static meeting met;
static int callers_rounding;

static void *meet_from_an_odd_thread(void *passed) {
    cpu_set_t one_core;
    CPU_ZERO(&one_core);
    CPU_SET(sched_getcpu(), &one_core);
    sched_setaffinity(0, sizeof one_core, &one_core);
    fesetround(FE_UPWARD);
    meet(MOST_THREADS, &met);
    callers_rounding = fegetround();
    return passed;
}

TEST(workers_do_not_take_after_their_caller) {
    play(meet_from_an_odd_thread, 1);
    cpu_set_t all_cores;
    sched_getaffinity(0, sizeof all_cores, &all_cores);
    for (int worker = 1; worker < MOST_THREADS; worker++) {
        assert_int_equal(met.rounding[worker], FE_TONEAREST);
        assert_true(sigismember(&met.blocked[worker], SIGINT));
        assert_false(sigismember(&met.blocked[worker], SIGSEGV));
        assert_true(CPU_EQUAL(&met.cores[worker], &all_cores));
    }
    assert_int_equal(met.rounding[0], FE_TONEAREST);
    assert_int_equal(callers_rounding, FE_UPWARD);
    assert_false(sigismember(&met.blocked[0], SIGINT));
    assert_int_equal(CPU_COUNT(&met.cores[0]), 1);
}

TEST(the_default_follows_the_quota_unless_the_environment_names_a_number) {
    static const struct {
        const char *text;
        int32_t threads;
    } cases[] = {{"3", 3}, {" 5 ", 5}, {"4,2", 4}, {"99999999999", WPX_MAX_THREADS},
                 {"", 1},  {"0", 1},   {"-2", 1},  {"3x", 1}};
    cpu_set_t cores;
    sched_getaffinity(0, sizeof cores, &cores);
    unsetenv("OMP_NUM_THREADS");
    assert_int_equal(wpx_default_threads(), CPU_COUNT(&cores));
    assert_int_equal(wpx_cpu_threads(0), CPU_COUNT(&cores));
    quota = 1;
    assert_int_equal(wpx_default_threads(), 1);
    assert_int_equal(wpx_cpu_threads(0), 1);
    assert_int_equal(wpx_cpu_threads(WPX_MAX_THREADS), CPU_COUNT(&cores));
    for (int i = 0; i < COUNT(cases); i++) {
        setenv("OMP_NUM_THREADS", cases[i].text, 1);
        assert_int_equal(wpx_default_threads(), cases[i].threads);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(workers_are_reused_and_leave_with_their_last_caller),
        CASE(several_threads_call_at_once),
        CASE(a_call_goes_on_with_the_threads_that_start),
        CASE(a_call_does_not_wait_for_a_worker_without_a_piece),
        CASE(workers_do_not_take_after_their_caller),
        CASE(the_default_follows_the_quota_unless_the_environment_names_a_number)};
    alarm(SUITE_SECONDS);
    return RUN_SUITE(tests);
}
