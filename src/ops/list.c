/* The operations, in the order in which help lists them. */
#include <string.h>

#include "engine/descriptor.h"

#define OPERATIONS(X)                                                                              \
    X(blur)                                                                                        \
    X(convolve)                                                                                    \
    X(sharpen)                                                                                     \
    X(resize)                                                                                      \
    X(to_tensor)                                                                                   \
    X(swirl)                                                                                       \
    X(remap)                                                                                       \
    X(reorder)                                                                                     \
    X(convert)                                                                                     \
    X(color)                                                                                       \
    X(demosaic)                                                                                    \
    X(gamma)                                                                                       \
    X(premultiply)                                                                                 \
    X(unpremultiply)                                                                               \
    X(fill)                                                                                        \
    X(crop)

#define DECLARE(name) extern const wpx_descriptor wpx_##name##_descriptor;
#define LIST(name) &wpx_##name##_descriptor.about,

OPERATIONS(DECLARE)
static const wpx_operation *const operations[] = {OPERATIONS(LIST) NULL};

const wpx_operation *wpx_operation_at(int32_t index) {
    const wpx_operation *const *operation = operations;
    for (; *operation && index > 0; index--)
        operation++;
    return index == 0 ? *operation : NULL;
}

const wpx_operation *wpx_operation_named(const char *name) {
    for (const wpx_operation *const *operation = operations; name && *operation; operation++)
        if (strcmp((*operation)->name, name) == 0)
            return *operation;
    return NULL;
}
