/* Contexts for any thread. One is taken for a call and then put back, both with the GIL held. */
#ifndef WPX_PYTHON_CONTEXTS_H
#define WPX_PYTHON_CONTEXTS_H

#include "views.h"

typedef struct pooled_context {
    wpx_context *context;
    void *own_stream; /* never captured, so plans, rigs and clouds can be made on it at any time */
    int gpu;          /* or ON_THE_CPU */
    int threads;
    struct pooled_context *next_idle;
} pooled_context;

/* On a GPU it runs on its own stream. */
pooled_context *take_context(int gpu);
void put_back_context(pooled_context *taken);

extern PyMethodDef context_functions[];

#endif
