/* Plans a shuffle, and holds its reference kernel. */
#include "kernels/shuffle/shuffle.h"

#include "base/error.h"
#include "pixel/sample.h"

void wpx_route_constant(wpx_routes *routes, int32_t output, wpx_type type, float value) {
    uint8_t word[sizeof *routes->constant];
    for (int32_t i = 0; i < (int32_t)sizeof word / wpx_sample_bytes(type); i++)
        wpx_store_sample(word, i, type, value);
    memcpy(&routes->constant[output], word, sizeof word);
    routes->from[output] = WPX_CONSTANT_CHANNEL;
}

void wpx_route_opaque(wpx_routes *routes, int32_t output, wpx_type type) {
    wpx_route_constant(routes, output, type, type == WPX_TYPE_F32 ? 1 : wpx_sample_max(type));
}

wpx_routes wpx_straight_routes(int32_t inputs, int32_t outputs, wpx_type type) {
    wpx_routes routes = {.inputs = inputs, .outputs = outputs, .from = {0, 1, 2, 3}};
    for (int32_t c = inputs; c < outputs; c++)
        wpx_route_opaque(&routes, c, type);
    return routes;
}

static uint8_t *sample_at(const wpx_frame *frames, int32_t channel, int32_t x) {
    int32_t channels = frames->channels;
    return frames[channel / channels].data +
           (x * channels + channel % channels) * wpx_sample_bytes(frames->type);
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
                memcpy(&pixel[c], sample_at(row->src, routes->from[c], x), size);
        for (int32_t c = 0; c < routes->outputs; c++)
            memcpy(sample_at(row->dst, c, x), &pixel[c], size);
    }
}

static wpx_status reference(const wpx_task *task) {
    return wpx_for_each_row(task, reference_row);
}

wpx_status wpx_shuffle_plan(const char *operation, const wpx_context *context, wpx_type type,
                            const wpx_routes *routes, wpx_plan **plan) {
    const char *width = type == WPX_TYPE_U8 ? "8bit" : type == WPX_TYPE_U16 ? "16bit" : "32bit";
    WPX_TRY(wpx_plan_alloc(operation, sizeof(wpx_shuffle), plan));
    ((wpx_shuffle *)*plan)->routes = *routes;
    if (wpx_on_gpu(context))
        wpx_plan_choose(*plan, WPX_GPU_KERNEL(routes->inputs ? wpx_shuffle_cuda : wpx_fill_cuda),
                        width, WPX_PATH_CUDA);
    else
        wpx_plan_choose(*plan, WPX_CPU_KERNEL(context, reference, wpx_shuffle_simd), width,
                        wpx_without_avx512(context->path));
    return WPX_OK;
}

wpx_status wpx_copy_plan(const char *operation, const wpx_context *context, wpx_format format,
                         wpx_plan **plan) {
    wpx_type type = wpx_format_type(format);
    int32_t channels = wpx_format_channels(format);
    wpx_routes routes = wpx_straight_routes(channels, channels, type);
    return wpx_shuffle_plan(operation, context, type, &routes, plan);
}
