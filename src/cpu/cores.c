/* Linux keeps an affinity for each thread, and none for a process, so the main thread's stands for
 * it. An OpenMP runtime that is told to bind threads narrows that to one of its "places", and is
 * then the only one to know what the affinity was. */
#include "cpu/cores.h"

#include <dlfcn.h>
#include <limits.h>
#include <link.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <unistd.h>

typedef struct openmp_runtime {
    int (*count_cores)(void);
    int (*count_places)(void);
    int (*count_place_cores)(int place);
    void (*list_place_cores)(int place, int *cores);
} openmp_runtime;

typedef struct library_search {
    int matches_to_skip;
    char path[PATH_MAX];
} library_search;

static void read_affinity(pid_t thread, cpu_set_t *cores) {
    if (sched_getaffinity(thread, sizeof *cores, cores) != 0)
        CPU_ZERO(cores);
}

/* The kernel cuts a request for every core down to the cpuset. */
static void read_cpuset(cpu_set_t *cores) {
    cpu_set_t callers;
    read_affinity(0, &callers);
    memset(cores, 0xff, sizeof *cores);
    sched_setaffinity(0, sizeof *cores, cores);
    read_affinity(0, cores);
    sched_setaffinity(0, sizeof callers, &callers);
}

static void read_place(const openmp_runtime *runtime, int place, cpu_set_t *cores) {
    int numbers[CPU_SETSIZE];
    int count = runtime->count_place_cores(place);
    CPU_ZERO(cores);
    if (count > CPU_SETSIZE)
        return;
    runtime->list_place_cores(place, numbers);
    for (int i = 0; i < count; i++)
        CPU_SET(numbers[i], cores);
}

/* Widens `cores` if they are one of the runtime's places. Any other set is the program's choice. */
static bool undo_binding(const openmp_runtime *runtime, cpu_set_t *cores) {
    bool is_bound = false;
    cpu_set_t all_places, place, cpuset;
    CPU_ZERO(&all_places);
    for (int i = runtime->count_places() - 1; i >= 0; i--) {
        read_place(runtime, i, &place);
        is_bound |= CPU_EQUAL(&place, cores);
        CPU_OR(&all_places, &all_places, &place);
    }
    if (!is_bound)
        return false;
    /* Places may leave cores out. The runtime counts those but does not name them, so they are
     * known only if the process had its whole cpuset. */
    read_cpuset(&cpuset);
    if (runtime->count_cores() >= CPU_COUNT(&cpuset))
        *cores = cpuset;
    else
        CPU_AND(cores, &all_places, &cpuset);
    return true;
}

static bool find_function(void *library, const char *name, void *function_pointer) {
    void *address = dlsym(library, name);
    memcpy(function_pointer, &address, sizeof address);
    return address != NULL;
}

static bool undo_binding_by(const char *library_path, cpu_set_t *cores) {
    void *library = dlopen(library_path, RTLD_LAZY | RTLD_NOLOAD);
    if (!library)
        return false;
    openmp_runtime runtime;
    bool undone = find_function(library, "omp_get_num_procs", &runtime.count_cores) &&
                  find_function(library, "omp_get_num_places", &runtime.count_places) &&
                  find_function(library, "omp_get_place_num_procs", &runtime.count_place_cores) &&
                  find_function(library, "omp_get_place_proc_ids", &runtime.list_place_cores) &&
                  undo_binding(&runtime, cores);
    dlclose(library);
    return undone;
}

/* By part of the name, since Python wheels carry renamed copies such as libgomp-a34b3233.so.1. */
static int match_openmp(struct dl_phdr_info *library, size_t size, void *argument) {
    (void)size;
    library_search *search = argument;
    const char *path = library->dlpi_name;
    bool matches = strstr(path, "libgomp") || strstr(path, "libomp") || strstr(path, "libiomp");
    if (!matches || search->matches_to_skip-- > 0)
        return 0;
    snprintf(search->path, sizeof search->path, "%s", path);
    return 1;
}

static void undo_openmp_binding(cpu_set_t *cores) {
    if (!getenv("OMP_PROC_BIND") && !getenv("OMP_PLACES") && !getenv("GOMP_CPU_AFFINITY") &&
        !getenv("KMP_AFFINITY"))
        return;
    /* One search for each runtime, since a dlopen during the search could deadlock. */
    for (int tried = 0;; tried++) {
        library_search search = {.matches_to_skip = tried};
        if (!dl_iterate_phdr(match_openmp, &search) || undo_binding_by(search.path, cores))
            return;
    }
}

int32_t wpx_process_cores(cpu_set_t *cores) {
    static _Thread_local cpu_set_t last_affinity, last_unbound;
    read_affinity(getpid(), cores);
    if (!CPU_EQUAL(cores, &last_affinity)) {
        last_affinity = last_unbound = *cores;
        undo_openmp_binding(&last_unbound);
    }
    read_affinity(0, cores);
    CPU_OR(cores, cores, &last_unbound);
    long count = CPU_COUNT(cores) ? CPU_COUNT(cores) : sysconf(_SC_NPROCESSORS_ONLN);
    return count > 1 ? (int32_t)count : 1;
}
