/* Plans a shuffle, and holds its reference kernel. */
#include "kernels/shuffle/shuffle.h"

#include "base/error.h"
#include "pixel/sample.h"

void wpx_route_constant(wpx_routes *routes, int32_t output, wpx_type type, float value) {
    uint8_t word[sizeof *routes->constant] = {0};
    wpx_store_sample(word, 0, type, value);
    for (size_t size = (size_t)wpx_sample_bytes(type), i = size; i < sizeof word; i++)
        word[i] = word[i - size];
    memcpy(&routes->constant[output], word, sizeof word);
    routes->from[output] = WPX_CONSTANT_CHANNEL;
}

wpx_routes wpx_straight_routes(int32_t inputs, int32_t outputs, wpx_type type) {
    wpx_routes routes = {.inputs = inputs, .outputs = outputs, .from = {0, 1, 2, 3}};
    for (int32_t c = inputs; c < outputs; c++)
        wpx_route_constant(&routes, c, type, wpx_white(type));
    return routes;
}

static void reference_row(const wpx_task *row) {
    const wpx_routes *routes = wpx_routes_of(row);
    size_t size = (size_t)wpx_sample_bytes(row->dst->type);
    for (int32_t x = 0; x < row->dst->width; x++) {
        /* The whole pixel is read first, since it may be written over itself. */
        uint32_t pixel[WPX_MAX_CHANNELS];
        memcpy(pixel, routes->constant, sizeof pixel);
        for (int32_t c = 0; c < routes->outputs; c++)
            if (routes->from[c] != WPX_CONSTANT_CHANNEL)
                memcpy(&pixel[c], wpx_sample_address(row->src, routes->from[c], x), size);
        for (int32_t c = 0; c < routes->outputs; c++)
            memcpy(wpx_sample_address(row->dst, c, x), &pixel[c], size);
    }
}

static void reference(const wpx_task *task) {
    wpx_run_rows(task, reference_row);
}

wpx_status wpx_plan_shuffle(const wpx_request *request, wpx_type type, const wpx_routes *routes,
                            wpx_stage **stage) {
    static const char *const widths[] = {[1] = "8bit", [2] = "16bit", [4] = "32bit"};
    const wpx_context *context = request->context;
    int32_t size = wpx_sample_bytes(type);
    WPX_TRY(wpx_stage_alloc(request, sizeof(wpx_shuffle), stage));
    ((wpx_shuffle *)*stage)->routes = *routes;
    (*stage)->takes_planes = true;
    (*stage)->reads_nothing = !routes->inputs;
    (*stage)->row_cost =
        (int64_t)request->src.width * size * WPX_MAX(routes->inputs, routes->outputs);
    if (wpx_on_gpu(context)) {
        wpx_stage_choose(*stage, WPX_GPU_KERNEL(wpx_shuffle_cuda), widths[size], WPX_PATH_CUDA);
        return WPX_OK;
    }
    (*stage)->cpu = WPX_CPU_KERNEL(context, reference, wpx_shuffle_simd);
    wpx_stage_name(*stage, widths[size], wpx_without_avx512(context->path));
    return WPX_OK;
}
