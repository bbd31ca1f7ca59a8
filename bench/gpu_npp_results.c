/* How far NPP's results are from warpix's, on a random u8x3 frame. */
#include <stdio.h>
#include <stdlib.h>

#include "gpu.h"

#ifdef HAS_NPP
enum {
    WIDTH = 640,
    HEIGHT = 480,
    MARGIN = 3 /* keeps a warp's taps inside, since NPP has no border for them */
};

/* All are mapped, so that both the host and the GPU reach them. */
static wpx_image source;
static wpx_image ours;
static wpx_image theirs;
static wpx_image weights;
static wpx_image maps[2];

static const NppiSize frame = {WIDTH, HEIGHT};

#define FILTER(function, ...)                                                                      \
    function(source.data, (int)source.pitch, frame, (NppiPoint){0, 0}, theirs.data,                \
             (int)theirs.pitch, frame, __VA_ARGS__, NPP_BORDER_REPLICATE, bench_npp_stream())

static void *row_of(const wpx_image *image, int y) {
    return (uint8_t *)image->data + y * image->pitch;
}

static void print_difference(const char *name, int size, NppStatus status) {
    bench_check(cudaDeviceSynchronize());
    printf(size ? "| %s, %d taps |" : "| %s |", name, size);
    if (status < NPP_SUCCESS) {
        printf(" NPP's error %d | |\n", status);
        return;
    }
    int most = 0;
    int differing = 0;
    for (int y = 0; y < HEIGHT; y++) {
        for (int i = 0; i < 3 * WIDTH; i++) {
            int gap = abs(((uint8_t *)row_of(&ours, y))[i] - ((uint8_t *)row_of(&theirs, y))[i]);
            most = gap > most ? gap : most;
            differing += gap > 0;
        }
    }
    printf(" %d | %.1f |\n", most, 100.0 * differing / (3 * WIDTH * HEIGHT));
}

/* This is the sigma that NPP applies. Its header gives the two numbers the other way round. */
static void compare_blur(int size, NppiMaskSize mask) {
    int radius = size / 2;
    wpx_blur_params params = {WPX_PARAMS_INIT(blur), .size = size, .sigma = 0.6 + 0.4 * radius,
                              .border = WPX_BORDER_REPLICATE};
    bench_ok(wpx_blur(bench_context(), &source, &ours, &params));
    print_difference("blur", size, FILTER(nppiFilterGaussBorder_8u_C3R_Ctx, mask));
}

static void compare_convolve(int size) {
    double exact[15 * 15];
    for (int i = 0; i < size * size; i++)
        exact[i] = ((float *)weights.data)[i] = (float)((1 + 2 * sin(i * i + 1.0)) / (size * size));
    wpx_convolve_params params = {
        WPX_PARAMS_INIT(convolve), .width = size, .height = size,
        .weights = exact,          .flip = true,  .border = WPX_BORDER_REPLICATE};
    bench_ok(wpx_convolve(bench_context(), &source, &ours, &params));
    print_difference("convolve", size,
                     FILTER(nppiFilterBorder32f_8u_C3R_Ctx, weights.data, (NppiSize){size, size},
                            (NppiPoint){size / 2, size / 2}));
}

static void compare_remap(const char *name, wpx_interpolation interpolation, int mode) {
    wpx_remap_params params = {WPX_PARAMS_INIT(remap), .interpolation = interpolation};
    bench_ok(wpx_remap(bench_context(), &source, &ours, &maps[0], &maps[1], &params));
    print_difference(
        name, 0,
        nppiRemap_8u_C3R_Ctx(source.data, frame, (int)source.pitch, (NppiRect){0, 0, WIDTH, HEIGHT},
                             maps[0].data, (int)maps[0].pitch, maps[1].data, (int)maps[1].pitch,
                             theirs.data, (int)theirs.pitch, frame, mode, bench_npp_stream()));
}

static void fill_inputs(void) {
    unsigned short state[3] = {1};
    for (int y = 0; y < HEIGHT; y++) {
        for (int i = 0; i < 3 * WIDTH; i++)
            ((uint8_t *)row_of(&source, y))[i] = (uint8_t)(256 * erand48(state));
        for (int i = 0; i < 2 * WIDTH; i++)
            ((float *)row_of(&maps[i % 2], y))[i / 2] =
                (float)(MARGIN + ((i % 2 ? HEIGHT : WIDTH) - 2 * MARGIN) * erand48(state));
    }
}

void bench_npp_results(void) {
    wpx_image *images[] = {&source, &ours, &theirs, &weights, &maps[0], &maps[1]};
    for (int i = 0; i < COUNT(images); i++)
        bench_ok(wpx_image_alloc(bench_context(), images[i], WIDTH, HEIGHT,
                                 i < 3 ? WPX_U8C3 : WPX_F32C1, WPX_MEMORY_MAPPED));
    fill_inputs();
    puts("\n| NPP beside warpix | most levels apart | samples that differ, % |\n|---|---|---|");
    compare_blur(3, NPP_MASK_SIZE_3_X_3);
    compare_blur(5, NPP_MASK_SIZE_5_X_5);
    compare_blur(9, NPP_MASK_SIZE_9_X_9);
    compare_blur(15, NPP_MASK_SIZE_15_X_15);
    for (int size = 3; size <= 15; size += 6)
        compare_convolve(size);
    compare_remap("remap nearest", WPX_INTERPOLATION_NEAREST, NPPI_INTER_NN);
    compare_remap("remap linear", WPX_INTERPOLATION_LINEAR, NPPI_INTER_LINEAR);
    compare_remap("remap cubic", WPX_INTERPOLATION_CUBIC, NPPI_INTER_CUBIC);
    for (int i = 0; i < COUNT(images); i++)
        wpx_image_free(images[i]);
}
#else
void bench_npp_results(void) {
    puts("\nNPP's results are left out: it was not found");
}
#endif
