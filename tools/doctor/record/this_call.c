#include "doctor/record/this_call.h"

#include <pthread.h>
#include <string.h>
#include <time.h>

#include "doctor/record/sites.h"

/* A launch is watched through state that all threads share. The turn is taken as a call starts,
 * because later the driver may hold locks of its own. */
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local api_call call = {.name = ""};
static _Thread_local int depth; /* the runtime calls the driver */

void take_turn(void) {
    pthread_mutex_lock(&turn);
}

bool try_turn(void) {
    struct timespec limit;
    clock_gettime(CLOCK_REALTIME, &limit);
    limit.tv_sec += 2;
    return pthread_mutex_timedlock(&turn, &limit) == 0;
}

void end_turn(void) {
    pthread_mutex_unlock(&turn);
}

api_call *this_call(void) {
    return &call;
}

uint64_t this_site(void) {
    if (!call.site || !depth)
        call.site = site_of_caller();
    return call.site;
}

/* A wait may depend on another thread's next call. */
static bool needs_turn(const char *name) {
    return !strstr(name, "Synchronize");
}

void enter_call(const char *name) {
    if (depth++ == 0) {
        call = (api_call){.name = name};
        if (needs_turn(call.name))
            take_turn();
    }
}

void leave_call(void) {
    if (--depth == 0) {
        if (needs_turn(call.name))
            end_turn();
        call = (api_call){.name = ""};
    }
}

int call_depth(void) {
    return depth;
}
