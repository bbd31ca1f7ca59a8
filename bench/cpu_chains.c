/* Times chains against their steps as separate calls, on 4K RGB frames in memory. */
#include <stdio.h>
#include <stdlib.h>
#include <time.h>
#include <warpix/warpix.h>

enum {
    WIDTH = 3840,
    HEIGHT = 2160,
    FRAMES = 4, /* taken in turn, so that none is in the cache */
    CALLS = 11,
    MOST_STEPS = 3
};

typedef struct named_step {
    const char *operation;
    const void *params;
} named_step;

static void check(wpx_status status) {
    if (status != WPX_OK) {
        fprintf(stderr, "%s\n", wpx_last_error());
        exit(EXIT_FAILURE);
    }
}

static double milliseconds_now(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return 1e3 * (double)now.tv_sec + 1e-6 * (double)now.tv_nsec;
}

static int compare_times(const void *a, const void *b) {
    double first = *(const double *)a, second = *(const double *)b;
    return (first > second) - (first < second);
}

static double median_of(double *times) {
    qsort(times, CALLS, sizeof *times, compare_times);
    return times[CALLS / 2];
}

static void allocate_frames(const wpx_image *shape, wpx_image *frames) {
    for (int i = 0; i < FRAMES; i++) {
        check(wpx_image_alloc_like(NULL, &frames[i], shape, WPX_MEMORY_HOST));
        for (uint64_t at = 0; at < frames[i].bytes; at++)
            ((uint8_t *)frames[i].data)[at] = (uint8_t)(at * 2654435761u >> 13);
    }
}

static void compare(const char *name, const named_step *named) {
    wpx_step steps[MOST_STEPS];
    wpx_image frames[MOST_STEPS + 1][FRAMES];
    wpx_image shape = {.width = WIDTH, .height = HEIGHT, .format = WPX_U8C3};
    wpx_chain *chain;
    int count = 0;
    check(wpx_chain_create(&chain));
    allocate_frames(&shape, frames[0]);
    for (; count < MOST_STEPS && named[count].operation; count++) {
        steps[count] =
            (wpx_step){wpx_operation_named(named[count].operation), .params = named[count].params};
        check(wpx_chain_add(chain, &steps[count]));
        check(wpx_chain_result(chain, frames[0], &shape));
        allocate_frames(&shape, frames[count + 1]);
    }
    printf("| %s |", name);
    for (int32_t threads = 1; threads <= 2; threads++) {
        wpx_context *context;
        check(wpx_context_create(
            &context, &(wpx_context_params){WPX_PARAMS_INIT(context), .threads = threads}));
        double chained[CALLS];
        double separate[CALLS];
        for (int i = 0; i < CALLS; i++) {
            double start = milliseconds_now();
            check(wpx_chain_run(context, chain, &frames[0][2 * i % FRAMES],
                                &frames[count][2 * i % FRAMES]));
            chained[i] = milliseconds_now() - start;
            /* A caller would keep one image between each two steps. */
            for (int k = 0; k < count; k++)
                check(wpx_step_run(context, &steps[k], &frames[k][k ? 0 : (2 * i + 1) % FRAMES],
                                   &frames[k + 1][k + 1 < count ? 0 : (2 * i + 1) % FRAMES]));
            separate[i] = milliseconds_now() - start - chained[i];
        }
        printf(" %.1f | %.2f |", median_of(chained), median_of(chained) / median_of(separate));
        wpx_context_destroy(context);
    }
    puts("");
    wpx_chain_destroy(chain);
    for (int k = 0; k <= count; k++)
        for (int i = 0; i < FRAMES; i++)
            check(wpx_image_free(&frames[k][i]));
}

int main(void) {
    const named_step blur = {"blur", &(wpx_blur_params){WPX_PARAMS_INIT(blur), .sigma = 2}};
    const named_step sharpen = {"sharpen", NULL};
    const named_step swap = {"reorder",
                             &(wpx_reorder_params){WPX_PARAMS_INIT(reorder), .to = "bgr"}};
    const named_step to_floats = {"convert", &(wpx_convert_params){WPX_PARAMS_INIT(convert),
                                                                   .scale = WPX_GIVEN(1.0 / 255),
                                                                   .type = WPX_TYPE_F32}};
    const named_step to_half_planes = {
        "convert",
        &(wpx_convert_params){WPX_PARAMS_INIT(convert), .scale = WPX_GIVEN(2), .offset = -1,
                              .type = WPX_TYPE_F16, .layout = WPX_LAYOUT_PLANAR}};
    puts("| 4K u8x3 | 1 thread, ms | chain / separate calls | 2 threads, ms | chain / separate "
         "calls |\n|---|---|---|---|---|");
    compare("blur, sharpen, to f32", (named_step[MOST_STEPS]){blur, sharpen, to_floats});
    compare("blur, reorder", (named_step[MOST_STEPS]){blur, swap});
    compare("reorder, to f32, to f16 planes",
            (named_step[MOST_STEPS]){swap, to_floats, to_half_planes});
    return EXIT_SUCCESS;
}
