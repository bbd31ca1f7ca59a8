/* Random chains, drawn from the operations' own descriptions, so that a new one is covered too. */
#ifndef TESTS_SUPPORT_RANDOM_CHAIN_H
#define TESTS_SUPPORT_RANDOM_CHAIN_H

#include "support/samples.h"

enum {
    MOST_RANDOM_STEPS = 24,
    MOST_RANDOM_KERNEL = 21
};

typedef struct random_step {
    const wpx_operation *operation;
    wpx_any_params params;
    double weights[MOST_RANDOM_KERNEL * MOST_RANDOM_KERNEL];
    char letters[5];
    wpx_image map; /* on the host, if it has one */
} random_step;

typedef struct random_chain {
    random_step steps[MOST_RANDOM_STEPS];
    int count;
    char label[2048];
} random_chain;

/* `count` steps that can follow each other on that source. `kinds` has a bit 1 << kind for each
 * kind of operation to draw from. */
random_chain *draw_chain(const wpx_image *src, int count, uint32_t kinds);
void free_random_chain(random_chain *drawn);

/* The chain for a context, with its maps in that context's memory, which `maps` receives. */
wpx_chain *build_chain(wpx_context *context, const random_chain *drawn,
                       wpx_image maps[MOST_RANDOM_STEPS]);

/* Runs the steps one by one, on a CPU context. */
wpx_image run_steps(wpx_context *context, const random_chain *drawn, const wpx_image *src);

#endif
