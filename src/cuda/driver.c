#include "cuda/driver.h"

#include <dlfcn.h>
#include <link.h>
#include <pthread.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <string.h>

#include "base/fork.h"

static _Atomic(void *) library;
static wpx_driver driver;
static bool complete;

static bool bind(void *function, const char *name) {
    void *symbol = dlsym(library, name);
    memcpy(function, &symbol, sizeof symbol);
    return symbol;
}

#define QUOTED(name) #name
#define BIND(name) complete = bind(&driver.name, QUOTED(name)) && complete;

static void bind_all(void) {
    complete = true;
    WPX_DRIVER_FUNCTIONS(BIND)
}

static int read_load_count(struct dl_phdr_info *info, size_t size, void *count) {
    (void)size;
    *(unsigned long long *)count = info->dlpi_adds;
    return 1;
}

/* Looking for a library that is not loaded searches the disk, too slow to do in every CPU call. */
static bool libraries_changed(void) {
    static _Thread_local unsigned long long seen;
    if (wpx_fork_depth())
        return true; /* a thread of the parent may have held dl_iterate_phdr's lock */
    unsigned long long before = seen;
    dl_iterate_phdr(read_load_count, &seen);
    return seen != before;
}

const wpx_driver *wpx_loaded_driver(void) {
    if (!library) {
        void *found = libraries_changed() ? dlopen("libcuda.so.1", RTLD_LAZY | RTLD_NOLOAD) : NULL;
        if (!found)
            return NULL;
        library = found;
    }
    static pthread_once_t once = PTHREAD_ONCE_INIT;
    pthread_once(&once, bind_all);
    return complete ? &driver : NULL;
}

const wpx_driver *wpx_driver_if_quickly_found(void) {
    return library || !wpx_fork_depth() ? wpx_loaded_driver() : NULL;
}
