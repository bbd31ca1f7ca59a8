/* Follows each thread into and out of CUDA's API, and records the calls that fail. */
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <time.h>

#include "doctor/record/fatbin.h"
#include "doctor/record/kernels.h"
#include "doctor/record/recorder.h"

/* A launch is watched through state that all threads share. The turn is taken as a call starts,
 * because later the driver may hold locks of its own. */
static pthread_mutex_t turn = PTHREAD_RECURSIVE_MUTEX_INITIALIZER_NP;
static _Thread_local api_call call = {.name = ""};
static _Thread_local int depth; /* the runtime calls the driver */

static void take_turn(void) {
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

static bool mentions_any(const char *name, const char *const *parts) {
    for (; *parts; parts++)
        if (strcasestr(name, *parts))
            return true;
    return false;
}

/* Programs ask questions that may fail, and so does the runtime as it starts. */
static bool failure_matters(const char *name) {
    static const char *const work[] = {
        "Launch",     "Memcpy",      "Memset",           "alloc",     "Free",        "Synchronize",
        "TextureObj", "TexObjectC",  "SurfaceObj",       "SetDevice", "EventRecord", "WaitEvent",
        "Capture",    "Instantiate", "GetDevicePointer", NULL};
    return mentions_any(name, work) && !strstr(name, "IsCapturing") && !strstr(name, "Granular");
}

static void record_failure(int status) {
    record failure = call.asked;
    failure.kind = RECORD_FAILURE;
    failure.status = (uint64_t)status;
    failure.text = call.name;
    failure.site = this_site();
    vet_direction(&failure);
    if (call.symbol) {
        const kernel *launched = find_kernel(NULL, call.symbol);
        failure.kernel = kernel_id(call.symbol, launched);
        read_arguments(launched, &call, &failure);
    }
    if (status == CUDA_ERROR_NO_BINARY_FOR_GPU || status == CUDA_ERROR_UNSUPPORTED_PTX_VERSION) {
        failure.architecture = gpu_architecture();
        list_architectures(path_of_caller(), &failure);
    }
    emit(&failure);
    release_lists(&failure);
}

static void on_return(const Sanitizer_CallbackData *data) {
    int status = data->functionReturnValue ? *(const int *)data->functionReturnValue : 0;
    bool is_check = strstr(data->functionName, "LastError");
    if (status && (depth > 1 || !(is_check || failure_matters(call.name))))
        return;
    take_turn();
    if (!status)
        record_success(data);
    else if (is_check)
        emit(&(record){RECORD_CHECK, .status = (uint64_t)status});
    else
        record_failure(status);
    /* A copy that a graph captures never reaches a stream. */
    bool is_async = strstr(call.name, "Async");
    if (!status && depth == 1 && call.is_plain_copy && (call.asked.stream || !is_async))
        emit_copy(call.asked, is_async);
    end_turn();
}

/* A wait may depend on another thread's next call. */
static bool needs_turn(const char *name) {
    return !strstr(name, "Synchronize");
}

void on_api(const Sanitizer_CallbackData *data) {
    if (data->callbackSite == SANITIZER_API_ENTER) {
        if (depth++ == 0) {
            call = (api_call){.name = data->functionName};
            if (needs_turn(call.name))
                take_turn();
        }
        read_parameters(&call, data);
    } else if (depth) {
        on_return(data);
        if (--depth == 0) {
            if (needs_turn(call.name))
                end_turn();
            call = (api_call){.name = ""};
        }
    }
}
