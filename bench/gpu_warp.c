/* Remap and NPP are given the map of a hyperbolic swirl. */
#include <stdio.h>

#include "gpu.h"

static const char *const interpolations[] = {"", "nearest", "linear", "cubic"};

static wpx_image maps[2];

static void make_maps(void) {
    wpx_image host[2];
    for (int i = 0; i < 2; i++) {
        bench_ok(
            wpx_image_alloc(NULL, &host[i], BENCH_WIDTH, BENCH_HEIGHT, WPX_F32C1, WPX_MEMORY_HOST));
        bench_ok(wpx_image_alloc(bench_context(), &maps[i], BENCH_WIDTH, BENCH_HEIGHT, WPX_F32C1,
                                 WPX_MEMORY_DEVICE));
    }
    float *xs = host[0].data;
    float *ys = host[1].data;
    for (int y = 0; y < BENCH_HEIGHT; y++) {
        for (int x = 0; x < BENCH_WIDTH; x++) {
            double dx = x - BENCH_WIDTH / 2.0;
            double dy = y - BENCH_HEIGHT / 2.0;
            double angle = 1 / (0.005 * hypot(dx, dy) + 4 / M_PI);
            *xs++ = (float)(BENCH_WIDTH / 2.0 + dx * cos(angle) - dy * sin(angle));
            *ys++ = (float)(BENCH_HEIGHT / 2.0 + dx * sin(angle) + dy * cos(angle));
        }
    }
    for (int i = 0; i < 2; i++) {
        bench_ok(wpx_copy(bench_context(), &host[i], &maps[i]));
        bench_ok(wpx_context_synchronize(bench_context()));
        wpx_image_free(&host[i]);
    }
}

#ifdef HAS_NPP
typedef struct npp_remap_params {
    NppStreamContext stream;
    int interpolation;
} npp_remap_params;

#define REMAP(function)                                                                            \
    (function(src->data, size, (int)src->pitch, (NppiRect){0, 0, size.width, size.height},         \
              maps[0].data, (int)maps[0].pitch, maps[1].data, (int)maps[1].pitch, dst->data,       \
              (int)dst->pitch, size, params->interpolation, params->stream) >= NPP_SUCCESS)

/* NPP has no borders: it skips the pixels whose source is outside. */
static bool npp_remap(const wpx_image *src, const wpx_image *dst, const void *argument) {
    const npp_remap_params *params = argument;
    NppiSize size = {src->width, src->height};
    switch (src->format) {
    case WPX_U8C1:
        return REMAP(nppiRemap_8u_C1R_Ctx);
    case WPX_U8C3:
        return REMAP(nppiRemap_8u_C3R_Ctx);
    case WPX_U8C4:
        return REMAP(nppiRemap_8u_C4R_Ctx);
    case WPX_U16C3:
        return REMAP(nppiRemap_16u_C3R_Ctx);
    case WPX_F32C1:
        return REMAP(nppiRemap_32f_C1R_Ctx);
    case WPX_F32C3:
        return REMAP(nppiRemap_32f_C3R_Ctx);
    default:
        return false;
    }
}

static double npp_time(wpx_format format, wpx_interpolation interpolation) {
    static const int modes[] = {0, NPPI_INTER_NN, NPPI_INTER_LINEAR, NPPI_INTER_CUBIC};
    npp_remap_params params = {bench_npp_stream(), modes[interpolation]};
    return bench_time(format, npp_remap, &params);
}
#else
#define npp_time(format, interpolation) NAN
#endif

static bool swirl(const wpx_image *src, const wpx_image *dst, const void *params) {
    return bench_ok(wpx_swirl(bench_context(), src, dst, params));
}

static bool remap(const wpx_image *src, const wpx_image *dst, const void *params) {
    wpx_image fitted[2];
    for (int i = 0; i < 2; i++)
        bench_ok(wpx_image_crop(&maps[i], &fitted[i], 0, 0, dst->width, dst->height));
    return bench_ok(wpx_remap(bench_context(), src, dst, &fitted[0], &fitted[1], params));
}

static void warp_rows(wpx_format format, wpx_interpolation interpolation) {
    if (!bench_wants(format))
        return;
    double npp = npp_time(format, interpolation);
    char name[48];
    wpx_swirl_params swirling = {WPX_PARAMS_INIT(swirl), .interpolation = interpolation};
    snprintf(name, sizeof name, "swirl %s", interpolations[interpolation]);
    bench_row(name, format, swirl, &swirling, npp);
    if (format == WPX_U8C3 && interpolation == WPX_INTERPOLATION_LINEAR) {
        swirling.style = WPX_SWIRL_QUADRATIC;
        bench_row("swirl linear, quadratic", format, swirl, &swirling, npp);
        swirling.style = WPX_SWIRL_HYPERBOLIC;
        bench_row("swirl linear, hyperbolic", format, swirl, &swirling, npp);
    }
    wpx_remap_params remapping = {WPX_PARAMS_INIT(remap), .interpolation = interpolation};
    snprintf(name, sizeof name, "remap %s", interpolations[interpolation]);
    bench_row(name, format, remap, &remapping, npp);
}

void bench_warp(void) {
    static const wpx_format others[] = {WPX_U8C1, WPX_U8C4, WPX_U16C3, WPX_F32C1, WPX_F32C3};
    make_maps();
    warp_rows(WPX_U8C3, WPX_INTERPOLATION_NEAREST);
    warp_rows(WPX_U8C3, WPX_INTERPOLATION_LINEAR);
    warp_rows(WPX_U8C3, WPX_INTERPOLATION_CUBIC);
    for (int i = 0; i < COUNT(others); i++)
        warp_rows(others[i], WPX_INTERPOLATION_LINEAR);
    wpx_image_free(&maps[0]);
    wpx_image_free(&maps[1]);
}
