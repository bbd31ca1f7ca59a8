#include "doctor/record/sites.h"

#include <dlfcn.h>
#include <execinfo.h>
#include <link.h>
#include <search.h>
#include <stdlib.h>
#include <string.h>

#include "doctor/heap.h"
#include "doctor/record/output.h"

enum {
    DEEPEST_STACK = 48,
    KEPT_FRAMES = 20
};

typedef struct stack {
    void *returns[DEEPEST_STACK];
    uint64_t id;
} stack;

static void *stacks; /* a tree */
static uint64_t stack_count;
static char **paths;
static size_t path_count;

static int compare_stacks(const void *a, const void *b) {
    return memcmp(a, b, offsetof(stack, id));
}

static bool is_tool(const char *path) {
    const char *name = basename(path);
    return strstr(name, "libcuda.so") || strstr(name, "libcudart") ||
           strstr(name, "libsanitizer") || strstr(name, "warpix-recorder");
}

/* The file's id, or 0 for a frame of CUDA's or ours. */
static frame frame_at(void *address) {
    Dl_info info;
    struct link_map *object = NULL;
    if (!dladdr1(address, &info, (void **)&object, RTLD_DL_LINKMAP) || is_tool(object->l_name))
        return (frame){0};
    /* A return address is the instruction after the call. */
    frame found = {0, HANDLE(address) - object->l_addr - 1};
    char *path = realpath(*object->l_name ? object->l_name : "/proc/self/exe", NULL);
    for (size_t i = 0; path && i < path_count && !found.object; i++)
        if (strcmp(paths[i], path) == 0)
            found.object = i + 1;
    if (found.object || !path) {
        free(path);
        return found;
    }
    APPEND(paths, path_count) = path;
    found.object = path_count;
    emit(&(record){RECORD_OBJECT, .id = found.object, .text = path});
    return found;
}

uint64_t site_of_caller(void) {
    stack now = {0};
    int depth = backtrace(now.returns, DEEPEST_STACK);
    stack **known = tfind(&now, &stacks, compare_stacks);
    if (known)
        return (*known)->id;

    now.id = ++stack_count;
    allocated(tsearch(memcpy(zeroed(1, sizeof now), &now, sizeof now), &stacks, compare_stacks));
    record site = {RECORD_FRAMES, .id = now.id};
    for (int i = 0; i < depth && site.frames.count < KEPT_FRAMES; i++) {
        frame next = frame_at(now.returns[i]);
        if (next.object)
            APPEND(site.frames.items, site.frames.count) = next;
    }
    emit(&site);
    release_lists(&site);
    return now.id;
}

const char *path_of_caller(void) {
    void *returns[DEEPEST_STACK];
    int depth = backtrace(returns, DEEPEST_STACK);
    for (int i = 0; i < depth; i++) {
        frame next = frame_at(returns[i]);
        if (next.object)
            return paths[next.object - 1];
    }
    return "";
}
