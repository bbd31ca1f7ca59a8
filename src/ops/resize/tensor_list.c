/* Checks a caller's sources, boxes and flips, and lists them. */
#include "ops/resize/tensor_list.h"

#include <inttypes.h>
#include <stdio.h>

#include "base/float_mode.h"
#include "core/yuv.h"
#include "engine/parameters.h"
#include "engine/shapes.h"
#include "kernels/yuv/yuv.h"
#include "ops/resize/resizing.h"

#define NAME WPX_TENSOR_NAME

enum {
    MOST_IMAGES = 1 << 24,
    ITEM_NAME_BYTES = 32
};

/* Exactly one of the two arrays is given. */
typedef struct tensor_call {
    const wpx_image *images;
    const wpx_yuv *frames;
    int32_t count;
    const wpx_image *dst;
    const wpx_to_tensor_params *params;
    wpx_tensor_list list;
    wpx_view placements; /* if it has data */
    wpx_image first;     /* the shape of the first source */
    int64_t listed;
} tensor_call;

static wpx_status check_written(const tensor_call *call, const wpx_view *read) {
    WPX_TRY(wpx_check_disjoint(NAME, read, &call->list.dst));
    return call->placements.first.data ? wpx_check_disjoint(NAME, read, &call->placements) : WPX_OK;
}

/* Memory that a GPU can reach may still be awaiting a kernel, so only the GPU may use it. */
static wpx_status resolve_table(tensor_call *call, const char *name, const wpx_image *image,
                                wpx_type type, int32_t samples, wpx_view *view) {
    const wpx_context *context = call->list.context;
    WPX_TRY(wpx_resolve_view(NAME, name, context, image, WPX_ACCESS_COPY, view));
    if (view->memory != WPX_MEMORY_HOST)
        WPX_TRY(wpx_resolve_view(NAME, name, context, image, WPX_ACCESS_KERNEL, view));
    if (view->first.type == type && wpx_row_samples(&view->first) == samples && view->planes == 1 &&
        view->count == 1 && view->first.height == call->list.dst.count)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    NAME ": %s is %dx%d %s: give a row of %d %s for each of dst's %" PRId64
                         " images",
                    name, image->width, image->height, wpx_format_name(image->format), samples,
                    wpx_type_name(type), call->list.dst.count);
}

static wpx_list_tables *side_of(tensor_call *call, const wpx_view *view) {
    bool is_for_gpu = wpx_on_gpu(call->list.context) && view->memory != WPX_MEMORY_HOST;
    return is_for_gpu ? &call->list.on_gpu : &call->list.on_host;
}

static wpx_status resolve_tables(tensor_call *call) {
    const wpx_to_tensor_params *params = call->params;
    wpx_tensor_list *list = &call->list;
    wpx_view view;
    if (params->placements) {
        WPX_TRY(resolve_table(call, "placements", params->placements, WPX_TYPE_F32, 4, &view));
        WPX_TRY(check_written(call, &view));
        side_of(call, &view)->placements = wpx_view_frame(&view, 0, 0);
        call->placements = view;
    }
    if (params->boxes) {
        WPX_TRY(resolve_table(call, "boxes", params->boxes, WPX_TYPE_F32, 4, &view));
        WPX_TRY(check_written(call, &view));
        side_of(call, &view)->boxes = wpx_view_frame(&view, 0, 0);
    }
    if (params->flip) {
        WPX_TRY(resolve_table(call, "flip", params->flip, WPX_TYPE_U8, 1, &view));
        WPX_TRY(check_written(call, &view));
        side_of(call, &view)->flips = wpx_view_frame(&view, 0, 0);
    }
    if (list->on_host.placements.data && (list->on_gpu.boxes.data || list->on_gpu.flips.data))
        return WPX_REFUSE(
            WPX_ERROR_LOCATION, NAME,
            "`placements` is in pageable host memory, but only the GPU can read `%s`: "
            "put it in device memory too",
            list->on_gpu.boxes.data ? "boxes" : "flip");
    return WPX_OK;
}

/* The first source says what all must be. */
static wpx_status check_kind(tensor_call *call, const char *name, const wpx_image *shape) {
    const wpx_image *first = &call->first;
    if (first->format) {
        if (wpx_format_with_layout(shape->format, WPX_LAYOUT_INTERLEAVED) !=
            wpx_format_with_layout(first->format, WPX_LAYOUT_INTERLEAVED))
            return WPX_FAIL(WPX_ERROR_MISMATCH, NAME ": %s is %s, but the first is %s: %s", name,
                            wpx_format_name(shape->format), wpx_format_name(first->format),
                            wpx_format_type(shape->format) == wpx_format_type(first->format)
                                ? "make every picture RGB first, by a reorder to yyy for grey and "
                                  "to rgb for RGBA"
                                : "give all one type of sample, or make a call for each");
        if (shape->order != first->order || shape->alpha != first->alpha)
            return WPX_FAIL(
                WPX_ERROR_MISMATCH,
                NAME ": %s states another order or alpha than the first: make them alike", name);
        return WPX_OK;
    }
    call->first = *shape;
    wpx_image result = *shape;
    wpx_arguments step = {NAME, call->params, shape, .dst = call->dst, .result = &result};
    WPX_TRY(wpx_check_pixels(&wpx_to_tensor_descriptor, call->params, shape->format));
    WPX_TRY(wpx_describe_tensor(&step, &call->list.how));
    result.width = call->dst->width;
    result.height = call->dst->height;
    return wpx_fit_result(&step);
}

static wpx_status refuse_box(int64_t index, const float *box, int32_t width, int32_t height) {
    bool is_empty = rintf(box[2]) <= rintf(box[0]) || rintf(box[3]) <= rintf(box[1]);
    return WPX_REFUSE(WPX_ERROR_BOUNDS, NAME,
                      "`boxes`[%" PRId64 "] is %g, %g, %g, %g, which %s its %dx%d image: give the "
                      "left, top, right and bottom edges in pixels, %s",
                      index, box[0], box[1], box[2], box[3],
                      is_empty ? "holds no whole pixel of" : "leaves", width, height,
                      is_empty ? "not a corner and a size" : "x before y, and clip them");
}

static wpx_status check_box_units(const wpx_frame *boxes, int32_t width, int32_t height) {
    float right = 0;
    float bottom = 0;
    for (int32_t i = 0; i < boxes->height; i++) {
        float box[4];
        memcpy(box, wpx_row(boxes, i), sizeof box);
        right = box[2] <= right ? right : box[2];
        bottom = box[3] <= bottom ? bottom : box[3];
    }
    return right > 0 && bottom > 0 ? wpx_check_box_unit(NAME, "boxes", right, bottom, width, height)
                                   : WPX_OK;
}

static wpx_status check_size(const tensor_call *call, const char *name, const int32_t *size) {
    const wpx_resizing *how = &call->list.how;
    if (size[WPX_X] == call->dst->width && size[WPX_Y] == call->dst->height)
        return WPX_OK;
    const char *cure = !how->size[WPX_X] || !how->size[WPX_Y]
                           ? "give both a width and a height, so that all have one size"
                       : how->fit == WPX_FIT_INSIDE
                           ? "choose the letterbox or the crop fit, which give all one size"
                           : "give dst that size, or check that width and height are in order";
    return WPX_FAIL(WPX_ERROR_MISMATCH, NAME ": the result for %s is %dx%d, but dst is %dx%d: %s",
                    name, size[WPX_X], size[WPX_Y], call->dst->width, call->dst->height, cure);
}

static wpx_status add_to_list(tensor_call *call, const char *name, const wpx_source *source,
                              int32_t width, int32_t height) {
    wpx_tensor_list *list = &call->list;
    int64_t index = call->listed++;
    wpx_source_part part = wpx_cropped_part((wpx_range){0, width}, (wpx_range){0, height});
    if (list->on_host.boxes.data) {
        float box[4];
        if (index == 0)
            WPX_TRY(check_box_units(&list->on_host.boxes, width, height));
        memcpy(box, wpx_row(&list->on_host.boxes, (int32_t)index), sizeof box);
        if (!wpx_crop_to_box(box, width, height, &part))
            return refuse_box(index, box, width, height);
    }
    list->sources[index] = (wpx_listed_source){*source,
                                               {part.crop[WPX_X], part.crop[WPX_Y]},
                                               list->on_host.flips.data &&
                                                   *wpx_row(&list->on_host.flips, (int32_t)index)};
    if (list->on_gpu.boxes.data) {
        bool has_size =
            list->how.size[WPX_X] && list->how.size[WPX_Y] && list->how.fit != WPX_FIT_INSIDE;
        if (!has_size)
            return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                              "`boxes` is on the GPU, so the result's size may not depend on it: "
                              "give `width` and `height`, and a `fit` other than inside");
        wpx_bound_any_box(&list->how, width, height, &list->bounds);
        return check_size(call, name, list->how.size);
    }
    wpx_geometry geometry;
    WPX_TRY(wpx_place_part(NAME, &list->how, &part, &geometry));
    wpx_bound_geometry(&geometry, &list->bounds);
    return check_size(call, name, geometry.size);
}

/* With boxes, a lone image serves them all. */
static int64_t uses_of(const tensor_call *call, int64_t images) {
    return call->params->boxes && call->count == 1 && images == 1 ? call->list.dst.count : images;
}

static wpx_status refuse_count(const tensor_call *call, const char *comparison) {
    return WPX_FAIL(WPX_ERROR_MISMATCH,
                    NAME ": dst's batch_count is %" PRId64 ", but there are %s images: give it one "
                         "for each%s",
                    call->list.dst.count, comparison,
                    call->params->boxes ? ", and each a box" : "");
}

static wpx_status add_images(tensor_call *call, const char *name, const wpx_image *image) {
    wpx_view view;
    WPX_TRY(wpx_resolve_view(NAME, name, call->list.context, image, WPX_ACCESS_KERNEL, &view));
    WPX_TRY(check_written(call, &view));
    WPX_TRY(check_kind(call, name, image));
    int64_t uses = uses_of(call, view.count);
    if (uses > call->list.dst.count - call->listed)
        return refuse_count(call, "more");
    for (int64_t i = 0; i < uses; i++) {
        wpx_source source = {.planes = wpx_planes_of_view(&view, i % view.count)};
        WPX_TRY(add_to_list(call, name, &source, image->width, image->height));
    }
    return WPX_OK;
}

static wpx_status add_frames(tensor_call *call, const char *name, const wpx_yuv *yuv) {
    wpx_yuv_view view;
    WPX_TRY(wpx_resolve_yuv(NAME, name, call->list.context, yuv, &view));
    for (int32_t i = 0; i < view.plane_count; i++)
        WPX_TRY(check_written(call, &view.planes[i]));
    bool is_deep = yuv->kind == WPX_YUV_P010 && call->list.dst.first.type != WPX_TYPE_U8;
    wpx_image rgb = {.format = is_deep ? WPX_U16C3 : WPX_U8C3, .order = WPX_ORDER_RGB};
    WPX_TRY(check_kind(call, name, &rgb));
    wpx_rgb_form form = wpx_form_of_rgb(yuv, 3, wpx_format_type(rgb.format));
    int64_t uses = uses_of(call, view.planes->count);
    if (uses > call->list.dst.count - call->listed)
        return refuse_count(call, "more");
    for (int64_t i = 0; i < uses; i++) {
        wpx_source source = {true, .video = {view.frame, form}};
        wpx_yuv_frame *frame = &source.video.frame;
        wpx_yuv_component *components[] = {&frame->y, &frame->u, &frame->v};
        for (int k = 0; k < 3; k++)
            components[k]->data = wpx_yuv_row(components[k], i % view.planes->count, 0);
        WPX_TRY(add_to_list(call, name, &source, view.frame.width, view.frame.height));
    }
    return WPX_OK;
}

static wpx_status add_item(tensor_call *call, int32_t index, const char *name) {
    return call->images ? add_images(call, name, &call->images[index])
                        : add_frames(call, name, &call->frames[index]);
}

static wpx_status list_sources(tensor_call *call) {
    const char *array = call->images ? "images" : "frames";
    for (int32_t i = 0; i < call->count; i++) {
        int64_t listed = call->listed;
        if (add_item(call, i, array) == WPX_OK)
            continue;
        /* Only a refusal is worth the time that a name takes. */
        char name[ITEM_NAME_BYTES];
        snprintf(name, sizeof name, "%s[%d]", array, i);
        call->listed = listed;
        call->first.format = i ? call->first.format : 0;
        WPX_TRY(add_item(call, i, name));
    }
    return call->listed == call->list.dst.count ? WPX_OK : refuse_count(call, "fewer");
}

static wpx_status check_and_run(tensor_call *call) {
    wpx_tensor_list *list = &call->list;
    if ((!call->images && !call->frames) || call->count < 1)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        NAME ": the list is NULL, or its count is %d: pass an array of 1 or more",
                        call->count);
    WPX_TRY(wpx_resolve_view(NAME, "dst", list->context, call->dst, WPX_ACCESS_KERNEL, &list->dst));
    if (list->dst.count > MOST_IMAGES)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        NAME ": dst has %" PRId64 " images: make at most %d in a call",
                        list->dst.count, MOST_IMAGES);
    WPX_TRY(resolve_tables(call));
    WPX_TRY(wpx_context_workspace(NAME, list->context, &list->workspace));
    WPX_TRY(
        wpx_reserve_list(NAME, list->workspace, (size_t)list->dst.count * sizeof *list->sources));
    list->sources = list->workspace->list;
    WPX_TRY(list_sources(call));
    return wpx_run_tensor_list(list);
}

static wpx_status run_call(wpx_context *context, tensor_call call,
                           const wpx_to_tensor_params *given) {
    wpx_any_params params;
    wpx_gpu_scope scope;
    WPX_TRY(wpx_read_parameters(&wpx_to_tensor_descriptor, given, &params));
    WPX_TRY(wpx_context_enter(NAME, context, &scope));
    call.params = (const wpx_to_tensor_params *)&params;
    call.list.context = context;
    femode_t callers = wpx_use_default_float_mode();
    wpx_status status = check_and_run(&call);
    fesetmode(&callers);
    return wpx_context_leave(NAME, context, &scope, status);
}

wpx_status wpx_to_tensor(wpx_context *context, const wpx_image *images, int32_t count,
                         const wpx_image *dst, const wpx_to_tensor_params *params) {
    return run_call(context, (tensor_call){.images = images, .count = count, .dst = dst}, params);
}

wpx_status wpx_yuv_to_tensor(wpx_context *context, const wpx_yuv *frames, int32_t count,
                             const wpx_image *dst, const wpx_to_tensor_params *params) {
    return run_call(context, (tensor_call){.frames = frames, .count = count, .dst = dst}, params);
}
