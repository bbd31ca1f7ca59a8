/* Small frames: what a call costs the host, and what a batch saves. */
#include <stdio.h>

#include "gpu.h"

enum {
    SMALL_WIDTH = 640,
    SMALL_HEIGHT = 480,
    BATCH = 64,
    QUEUED_CALLS = 200, /* too few to fill the queue, so none waits for the GPU */
    ROUNDS = 51
};

void bench_bare_launch(cudaStream_t stream);

static bool bare_launch(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)src, (void)dst, (void)unused;
    bench_bare_launch(wpx_context_stream(bench_context()));
    return true;
}

static bool blur(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .size = 9, .sigma = 2.25};
    return bench_ok(wpx_blur(bench_context(), src, dst, &params));
}

static bool convolve(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    wpx_convolve_params params = {WPX_PARAMS_INIT(convolve), .named = WPX_KERNEL_EMBOSS};
    return bench_ok(wpx_convolve(bench_context(), src, dst, &params));
}

static bool swirl(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    return bench_ok(wpx_swirl(bench_context(), src, dst, NULL));
}

static bool reorder(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    return bench_ok(wpx_reorder(bench_context(), src, dst, "rgb", "bgr"));
}

typedef struct small_job {
    const char *name;
    bench_call call;
} small_job;

static wpx_image small_frames(const wpx_image *buffer, int64_t count) {
    const int64_t pitch = (int64_t)SMALL_WIDTH * 3;
    wpx_image frames;
    bench_ok(wpx_image_wrap(&frames, buffer->data, buffer->bytes, SMALL_WIDTH, SMALL_HEIGHT, pitch,
                            WPX_U8C3, WPX_MEMORY_DEVICE));
    frames.batch_count = count;
    frames.batch_stride = pitch * SMALL_HEIGHT;
    return frames;
}

static bool as_batch(const wpx_image *src, const wpx_image *dst, const void *job) {
    wpx_image from = small_frames(src, BATCH);
    wpx_image to = small_frames(dst, BATCH);
    return ((const small_job *)job)->call(&from, &to, NULL);
}

static double host_microseconds(bench_call call, const wpx_image *src, const wpx_image *dst) {
    float times[ROUNDS];
    for (int round = 0; round < ROUNDS; round++) {
        bench_ok(wpx_context_synchronize(bench_context()));
        double start = bench_seconds();
        for (int i = 0; i < QUEUED_CALLS; i++)
            call(src, dst, NULL);
        times[round] = (float)((bench_seconds() - start) * 1e6 / QUEUED_CALLS);
    }
    return bench_median(times, ROUNDS);
}

void bench_small(void) {
    /* The batch lies over a large frame's buffer. */
    if (4 * BENCH_WIDTH * BENCH_HEIGHT < BATCH * SMALL_WIDTH * SMALL_HEIGHT) {
        puts("\nSmall frames are left out: they need a frame size of 5 megapixels or more");
        return;
    }
    static const small_job jobs[] = {
        {"blur 9", blur}, {"convolve 3x3", convolve}, {"swirl", swirl}, {"reorder", reorder}};
    wpx_image frames[2];
    for (int i = 0; i < COUNT(frames); i++)
        bench_ok(wpx_image_alloc(bench_context(), &frames[i], SMALL_WIDTH, SMALL_HEIGHT, WPX_U8C3,
                                 WPX_MEMORY_DEVICE));
    puts(
        "\n| 640x480 u8x3 | host, us | bare launch, us | batch of 64, us | for each pixel, batch / "
        "one large frame |\n|---|---|---|---|---|");
    for (int i = 0; i < COUNT(jobs); i++) {
        double batch = bench_time(WPX_U8C3, as_batch, &jobs[i]);
        double large = bench_time(WPX_U8C3, jobs[i].call, NULL);
        double pixel_ratio =
            (double)BATCH * SMALL_WIDTH * SMALL_HEIGHT / BENCH_WIDTH / BENCH_HEIGHT;
        double bare = host_microseconds(bare_launch, NULL, NULL);
        printf("| %s | %.2f | %.2f | %.1f | %.2f |\n", jobs[i].name,
               host_microseconds(jobs[i].call, &frames[0], &frames[1]), bare, batch,
               batch / large / pixel_ratio);
    }
    for (int i = 0; i < COUNT(frames); i++)
        bench_ok(wpx_image_free(&frames[i]));
}
