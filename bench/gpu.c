/* Times warpix, through its public API, beside a device copy of the same frame and NPP.
 * Frames hold random data and take turns, so that none is found in the L2. */
#include "gpu.h"

#include <math.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#define COUNT(array) ((int)(sizeof(array) / sizeof *(array)))

enum {
    WIDTH = 3840,
    HEIGHT = 2160,
    FRAME_BYTES = WIDTH * HEIGHT * 12, /* f32x3, the largest here */
    FRAME_PAIRS = 12,
    CALLS_PER_ROUND = 2 * FRAME_PAIRS,
    ROUNDS = 9,
    ENOUGH_MILLISECONDS = 200 /* a slow peer gets fewer rounds */
};

static wpx_context *context;
static uint8_t *sources[FRAME_PAIRS];
static uint8_t *destinations[FRAME_PAIRS];

static void stop(const char *message) {
    fprintf(stderr, "bench: %s\n", message);
    exit(EXIT_FAILURE);
}

void bench_check(cudaError_t result) {
    if (result != cudaSuccess)
        stop(cudaGetErrorString(result));
}

static void check(wpx_status status) {
    if (status != WPX_OK)
        stop(wpx_last_error());
}

cudaStream_t bench_stream(void) {
    return wpx_context_stream(context);
}

/* Each word is a float near 1, whose three low bytes serve as random integers. Integer frames get
 * a random fourth byte too. */
static void fill_sources(wpx_type type) {
    uint32_t *words = malloc(FRAME_BYTES);
    if (!words)
        stop("out of memory");
    uint64_t state = 1;
    for (size_t i = 0; i < FRAME_BYTES / sizeof *words; i++) {
        state = state * 6364136223846793005u + 1442695040888963407u;
        uint32_t bits = (uint32_t)(state >> 32);
        words[i] = type == WPX_TYPE_F32 ? bits >> 8 | 0x3f000000 : bits;
    }
    for (int i = 0; i < FRAME_PAIRS; i++)
        bench_check(cudaMemcpy(sources[i], words, FRAME_BYTES, cudaMemcpyDefault));
    free(words);
}

static wpx_image view_of(uint8_t *frame, bench_shape shape) {
    wpx_image view;
    int64_t pitch = (int64_t)shape.frame_width * wpx_format_pixel_bytes(shape.format);
    check(wpx_image_wrap(&view, frame, FRAME_BYTES, shape.frame_width, HEIGHT, pitch, shape.format,
                         WPX_MEMORY_DEVICE));
    check(wpx_image_crop(&view, &view, shape.x, 0, shape.width, HEIGHT));
    return view;
}

static int compare_times(const void *a, const void *b) {
    return (*(const float *)a > *(const float *)b) - (*(const float *)a < *(const float *)b);
}

double bench_time(bench_shape shape, bench_call call, const void *argument) {
    wpx_image src[FRAME_PAIRS];
    wpx_image dst[FRAME_PAIRS];
    for (int i = 0; i < FRAME_PAIRS; i++) {
        src[i] = view_of(sources[i], shape);
        dst[i] = view_of(destinations[i], shape);
        if (!call(&src[i], &dst[i], argument))
            return NAN;
    }
    cudaEvent_t start;
    cudaEvent_t end;
    float milliseconds[ROUNDS];
    bench_check(cudaEventCreate(&start));
    bench_check(cudaEventCreate(&end));
    int rounds = 0;
    for (float total = 0; rounds < ROUNDS && total < ENOUGH_MILLISECONDS; rounds++) {
        bench_check(cudaEventRecord(start, bench_stream()));
        for (int i = 0; i < CALLS_PER_ROUND; i++)
            call(&src[i % FRAME_PAIRS], &dst[i % FRAME_PAIRS], argument);
        bench_check(cudaEventRecord(end, bench_stream()));
        bench_check(cudaEventSynchronize(end));
        bench_check(cudaEventElapsedTime(&milliseconds[rounds], start, end));
        total += milliseconds[rounds];
    }
    bench_check(cudaEventDestroy(start));
    bench_check(cudaEventDestroy(end));
    qsort(milliseconds, rounds, sizeof *milliseconds, compare_times);
    return 1000.0 * milliseconds[rounds / 2] / CALLS_PER_ROUND;
}

static bool device_copy(const wpx_image *src, const wpx_image *dst, const void *unused) {
    (void)unused;
    bench_check(cudaMemcpyAsync(dst->data, src->data, src->pitch * src->height,
                                cudaMemcpyDeviceToDevice, bench_stream()));
    return true;
}

static bool blur(const wpx_image *src, const wpx_image *dst, const void *params) {
    check(wpx_blur(context, src, dst, params));
    return true;
}

#ifndef HAS_NPP
double npp_gaussian_time(bench_shape shape, int taps) {
    (void)shape;
    (void)taps;
    return NAN;
}

const char *npp_version(void) {
    return "NPP not found";
}
#endif

static void print_blur_row(wpx_format format, int taps) {
    /* Wide enough that no tap is 0, so all of them are applied. */
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .size = taps, .sigma = taps / 4.0,
                              .border = WPX_BORDER_REPLICATE};
    bench_shape whole = {format, 0, WIDTH, WIDTH};
    double copy = bench_time(whole, device_copy, NULL);
    double odd = bench_time((bench_shape){format, 0, WIDTH - 1, WIDTH - 1}, blur, &params);
    double crop = bench_time((bench_shape){format, 1, WIDTH - 3, WIDTH}, blur, &params);
    double aligned = bench_time(whole, blur, &params);
    printf("| %s | %d | %.1f | %.1f | %.2f | %.2f | %.2f | %.1f | %s |\n", wpx_format_name(format),
           taps, copy, aligned, aligned / copy, odd / aligned, crop / aligned,
           npp_gaussian_time(whole, taps) / copy, wpx_context_last_kernel(context));
    fflush(stdout);
}

static bool is_named(wpx_format format, int argc, char **argv) {
    for (int i = 1; i < argc; i++)
        if (strcmp(argv[i], wpx_format_name(format)) == 0)
            return true;
    return argc == 1;
}

int main(int argc, char **argv) {
    static const wpx_format formats[] = {WPX_U8C3,  WPX_U8C1,  WPX_U8C4,
                                         WPX_U16C3, WPX_F32C1, WPX_F32C3};
    static const int taps[] = {3, 5, 9, 15, 31, 63, 127};
    wpx_context_params params = {WPX_PARAMS_INIT(context), .device = WPX_DEVICE_CUDA};
    if (wpx_context_create(&context, &params) != WPX_OK) {
        printf("GPU benchmark skipped: %s\n", wpx_last_error());
        return EXIT_SUCCESS;
    }
    for (int i = 0; i < FRAME_PAIRS; i++) {
        bench_check(cudaMalloc((void **)&sources[i], FRAME_BYTES));
        bench_check(cudaMalloc((void **)&destinations[i], FRAME_BYTES));
    }
    printf("%s, CUDA %d.%d, %s, %dx%d\n\n", wpx_context_description(context), CUDART_VERSION / 1000,
           CUDART_VERSION % 1000 / 10, npp_version(), WIDTH, HEIGHT);
    puts("| format | taps | copy, us | blur, us | blur / copy | odd width / blur | crop / blur "
         "| NPP / copy | kernel |\n|---|---|---|---|---|---|---|---|---|");
    for (int f = 0; f < COUNT(formats); f++) {
        if (!is_named(formats[f], argc, argv))
            continue;
        fill_sources(wpx_format_type(formats[f]));
        for (int t = 0; t < (f ? COUNT(taps) - 2 : COUNT(taps)); t++)
            print_blur_row(formats[f], taps[t]);
    }
    wpx_context_destroy(context);
    return EXIT_SUCCESS;
}
