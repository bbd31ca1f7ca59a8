/* A chain is a list of operations that run as one. It gives exactly the bytes of its steps, but
 * passes over memory fewer times. One thread at a time may use a chain.
 *
 * Each operation's header has the function that adds it, such as wpx_chain_blur. */
#ifndef WARPIX_CHAIN_H
#define WARPIX_CHAIN_H

#include <warpix/operation.h>
#include <warpix/plan.h>

typedef struct wpx_chain wpx_chain;

/* A chain without steps copies its source. On failure *chain is NULL. */
WPX_API wpx_status wpx_chain_create(wpx_chain **chain);

/* Waits for queued runs that use its scratch. Plans and graphs may outlive it. NULL is ignored. */
WPX_API void wpx_chain_destroy(wpx_chain *chain);

/* Checks and copies the step's parameters. The pixels of its operands stay the caller's, and are
 * read at each run. After a failure every call on the chain repeats it, so that no step goes
 * missing. */
WPX_API wpx_status wpx_chain_add(wpx_chain *chain, const wpx_step *step);

/* Checks every step and both views before it writes anything. `dst` has the size and channels of
 * the result, in either layout. If the last step leaves its `type` out, that is the type of `dst`.
 * The views share no byte, unless they are the very same and each step works on single pixels.
 *
 * The chain keeps its scratch and its latest plans, so a call that repeats recent sizes and formats
 * allocates nothing. A CUDA graph that captures a run gets scratch of its own. */
WPX_API wpx_status wpx_chain_run(wpx_context *context, wpx_chain *chain, const wpx_image *src,
                                 const wpx_image *dst);

/* The same for `count` images of any sizes and formats: dst[i] is made from src[i]. */
WPX_API wpx_status wpx_chain_run_list(wpx_context *context, wpx_chain *chain, const wpx_image *src,
                                      const wpx_image *dst, int32_t count);

/* Prepares that call for wpx_plan_run or wpx_plan_run_list. On failure *plan is NULL. */
WPX_API wpx_status wpx_chain_plan(wpx_context *context, const wpx_chain *chain,
                                  const wpx_image *src, const wpx_image *dst, int32_t count,
                                  wpx_plan **plan);

/* What wpx_plan_describe says of the chain's latest run, or "". Valid until its next call. */
WPX_API const char *wpx_chain_describe(const wpx_chain *chain);

/* A shape is a wpx_image without pixels. Only its size, format, order, alpha and batch_count are
 * read, so any image is a shape too. This checks the chain against one, and gives its result's. */
WPX_API wpx_status wpx_chain_result(const wpx_chain *chain, const wpx_image *src,
                                    wpx_image *result);

typedef struct wpx_rectangle {
    int32_t x, y, width, height;
} wpx_rectangle;

/* The source's pixels that `part` of the result is made from. Where the region leaves the source,
 * the filters' borders supply the rest. After a warp it is the whole source. */
WPX_API wpx_status wpx_chain_source_region(const wpx_chain *chain, const wpx_image *src,
                                           wpx_rectangle part, wpx_rectangle *region);

/* Roughly how long one CPU thread takes for one image: enough to choose a device by. */
WPX_API wpx_status wpx_chain_cost(const wpx_chain *chain, const wpx_image *src, double *seconds);

/* Handles `rows`, a view of an image's rows from `y` on. Any status but WPX_OK ends the run.
 * wpx_last_error then names the function and the rows, unless the function set a message itself,
 * with wpx_set_last_error or in a call that failed. */
typedef wpx_status (*wpx_rows_function)(void *argument, const wpx_image *rows, int32_t y);

typedef struct wpx_strips_params {
    uint32_t struct_size;
    /* The most rows that `write` gets at once. Default: enough to keep the threads busy. */
    int32_t rows;
    wpx_rows_function read;  /* fills in the source's rows */
    wpx_rows_function write; /* takes the result's rows */
    void *argument;          /* for both */
} wpx_strips_params;

/* Runs the chain over an image of the shape `src` that need not fit in memory, on a CPU context.
 * Both functions are called on this thread, for each row once, from the top. Memory does not grow
 * with the height, unless a warp or a wrapped border needs the whole image. */
WPX_API wpx_status wpx_chain_run_strips(wpx_context *context, wpx_chain *chain,
                                        const wpx_image *src, const wpx_strips_params *params);

#endif
