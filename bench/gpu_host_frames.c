/* 1080p frames from pinned memory through a blur and back, beside the bus's own two-way rate. */
#include <stdio.h>

#include "gpu.h"

enum {
    LANES = 3,
    LANE_IMAGES = 4,
    FRAMES = 240,
    ROUNDS = 7
};

/* One frame in flight: a context has its own stream, so the lanes overlap. */
typedef struct lane {
    wpx_context *context;
    cudaStream_t stream;
    wpx_image in, uploaded, blurred, out;
} lane;

static void blur_frame(lane *lanes, int frame) {
    const lane *own = &lanes[frame % LANES];
    /* Here a program would take the lane's last result, and put in its next frame. */
    bench_ok(wpx_context_synchronize(own->context));
    bench_ok(wpx_copy_async(own->context, &own->in, &own->uploaded));
    bench_ok(wpx_blur(own->context, &own->uploaded, &own->blurred,
                      &(wpx_blur_params){WPX_PARAMS_INIT(blur), .sigma = 2}));
    bench_ok(wpx_copy_async(own->context, &own->blurred, &own->out));
}

/* Nothing waits for anything. */
static void copy_both_ways(lane *lanes, int frame) {
    const lane *own = &lanes[frame % LANES];
    bench_check(cudaMemcpyAsync(own->uploaded.data, own->in.data, own->in.bytes, cudaMemcpyDefault,
                                lanes[0].stream));
    bench_check(cudaMemcpyAsync(own->out.data, own->blurred.data, own->out.bytes, cudaMemcpyDefault,
                                lanes[1].stream));
}

static float frames_per_second(lane *lanes, void (*queue)(lane *, int)) {
    double start = bench_seconds();
    for (int frame = 0; frame < FRAMES; frame++)
        queue(lanes, frame);
    bench_check(cudaDeviceSynchronize());
    return (float)(FRAMES / (bench_seconds() - start));
}

static void print_rate(lane *lanes, const char *name) {
    float bus[ROUNDS];
    float blurred[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        bus[round] = frames_per_second(lanes, copy_both_ways);
        blurred[round] = frames_per_second(lanes, blur_frame);
    }
    double rate = bench_median(blurred, ROUNDS);
    double most = bench_median(bus, ROUNDS);
    printf("\n%s: %.0f a second, which is %.0f%% of the two-way rate of %.1f GB/s each way\n", name,
           rate, 100 * rate / most, most * (double)lanes->in.bytes / 1e9);
}

static void measure(const char *name, bool gives_streams) {
    lane lanes[LANES];
    for (lane *own = lanes; own < lanes + LANES; own++) {
        bench_check(cudaStreamCreate(&own->stream));
        wpx_context_params params = {WPX_PARAMS_INIT(context), .device = WPX_DEVICE_CUDA,
                                     .stream = gives_streams ? own->stream : NULL};
        bench_ok(wpx_context_create(&own->context, &params));
        wpx_image *images[] = {&own->in, &own->out, &own->uploaded, &own->blurred};
        for (int i = 0; i < LANE_IMAGES; i++)
            bench_ok(wpx_image_alloc(own->context, images[i], 1920, 1080, WPX_U8C3,
                                     i < 2 ? WPX_MEMORY_PINNED : WPX_MEMORY_DEVICE));
    }
    print_rate(lanes, name);
    for (lane *own = lanes; own < lanes + LANES; own++) {
        wpx_image *images[] = {&own->in, &own->out, &own->uploaded, &own->blurred};
        for (int i = 0; i < LANE_IMAGES; i++)
            bench_ok(wpx_image_free(images[i]));
        wpx_context_destroy(own->context);
        bench_check(cudaStreamDestroy(own->stream));
    }
}

void bench_host_frames(void) {
    measure("Host frames", true);
    measure("With contexts that were given no stream", false);
}
