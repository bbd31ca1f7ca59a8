/* Finds the name that was meant by a mistyped one. */
#ifndef WPX_ARGS_SUGGESTION_H
#define WPX_ARGS_SUGGESTION_H

#include <stddef.h>

typedef struct suggestion {
    const char *typed;
    size_t length;
    const char *best; /* NULL while no name has come near enough */
    size_t distance;
} suggestion;

/* Dashes in front count for nothing, nor does letter case. The first of equals stays. */
void consider_name(suggestion *self, const char *name);

#endif
