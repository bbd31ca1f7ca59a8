#include "core/validate.h"
#include "engine/parameters.h"
#include "kernels/resample/taps.h"
#include "ops/resize/resizing.h"

#define NAME "resize"

static const wpx_parameter parameters[] = {
    WPX_RESIZING_PARAMETERS(resize, "bicubic, or bilinear like opencv or torchvision"),
    {WPX_FIELD(resize, box, "LEFT,TOP,RIGHT,BOTTOM", BOX),
     .help = "the part of the source to resize", .fallback_text = "all of it"},
    {0},
};

static wpx_status complete(void *params) {
    return wpx_complete_resizing(NAME, WPX_FILTER_BICUBIC, params);
}

/* Pillow's taps reach beyond a box. The other libraries have none, so it is a crop for them. */
static wpx_status find_part(const wpx_resizing *how, const double *box, const int32_t *size,
                            wpx_source_part *part) {
    *part = wpx_cropped_part((wpx_range){0, size[WPX_X]}, (wpx_range){0, size[WPX_Y]});
    if (box[WPX_AXES] == 0)
        return WPX_OK;
    WPX_TRY(wpx_check_box_unit(NAME, "box", box[2], box[3], size[WPX_X], size[WPX_Y]));
    bool is_crop = wpx_follows_opencv(how) || how->like == WPX_LIKE_TORCHVISION;
    for (int i = 0; i < WPX_AXES; i++) {
        double begin = box[i];
        double end = box[WPX_AXES + i];
        if (end > size[i] || (float)begin == (float)end)
            return WPX_REFUSE(
                WPX_ERROR_BOUNDS, NAME,
                "`box` is %g, %g, %g, %g, but the image is %dx%d: give its left, top, "
                "right and bottom edges, which must lie in the image",
                box[0], box[1], box[2], box[3], size[WPX_X], size[WPX_Y]);
        if (is_crop && (begin != floor(begin) || end != floor(end)))
            return WPX_REFUSE(WPX_ERROR_ARGUMENT, NAME,
                              "`box` is %g, %g, %g, %g, but the filters of OpenCV and torchvision "
                              "can only follow a crop: round it to whole pixels",
                              box[0], box[1], box[2], box[3]);
        if (is_crop)
            part->crop[i] = (wpx_range){(int32_t)begin, (int32_t)end};
        part->box[i][0] = (float)(is_crop ? 0 : begin);
        part->box[i][1] = (float)(is_crop ? end - begin : end);
    }
    return WPX_OK;
}

static wpx_status describe(const wpx_arguments *step, const int32_t *size, wpx_resizing *how,
                           wpx_geometry *geometry) {
    const wpx_resize_params *resize = step->params;
    wpx_source_part part;
    WPX_TRY(wpx_describe_resizing(step, resize, step->src->order == WPX_ORDER_BGR, how));
    WPX_TRY(find_part(how, resize->box, size, &part));
    return wpx_place_part(NAME, how, &part, geometry);
}

static wpx_status shape(const wpx_arguments *step) {
    wpx_resizing how;
    wpx_geometry geometry;
    WPX_TRY(describe(step, (int32_t[]){step->src->width, step->src->height}, &how, &geometry));
    step->result->width = geometry.size[WPX_X];
    step->result->height = geometry.size[WPX_Y];
    return WPX_OK;
}

static bool keeps_axis(const wpx_geometry *geometry, int which, int32_t length) {
    const wpx_scaling *axis = &geometry->axes[which];
    return axis->is_unchanged && axis->scaled == length && geometry->size[which] == length;
}

static wpx_status plan_stage(const wpx_arguments *step, const wpx_context *context,
                             wpx_stage **stage) {
    const int32_t size[] = {step->src->width, step->src->height};
    wpx_resizing how;
    wpx_geometry geometry;
    WPX_TRY(describe(step, size, &how, &geometry));
    if (keeps_axis(&geometry, WPX_X, size[WPX_X]) && keeps_axis(&geometry, WPX_Y, size[WPX_Y]))
        return WPX_OK;
    return wpx_plan_resizing(step, context, &how, &geometry, stage);
}

static wpx_type white_of(const wpx_arguments *step) {
    return wpx_pads_with_grey(step->params) ? wpx_white_of_source(step) : WPX_TYPE_DEFAULT;
}

const wpx_descriptor wpx_resize_descriptor = {
    {NAME, "Change the size, with the bytes of Pillow, torchvision or OpenCV",
     "Give a width, a height or both. A picture that shrinks is antialiased.", WPX_OPERATION_RESIZE,
     .types = WPX_EVERY_TYPE},
    parameters,
    WPX_PARAMS_OF(resize, pad_alpha),
    .reserved = {offsetof(wpx_resize_params, reserved)},
    .complete = complete,
    .shape = shape,
    .white_of = white_of,
    .plan_as_given = plan_stage,
};

wpx_status wpx_resize(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                      const wpx_resize_params *params) {
    return wpx_run_operation(&wpx_resize_descriptor, context, src, dst, params);
}

wpx_status wpx_resize_plan(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                           const wpx_resize_params *params, wpx_plan **plan) {
    return wpx_plan_operation(&wpx_resize_descriptor, context, src, dst, params, plan);
}

wpx_status wpx_chain_resize(wpx_chain *chain, const wpx_resize_params *params) {
    return wpx_chain_operation(&wpx_resize_descriptor, chain, params);
}

wpx_status wpx_resize_find_extent(const wpx_image *src, const wpx_resize_params *params,
                                  wpx_resize_extent *extent) {
    wpx_image result;
    WPX_TRY(
        wpx_step_result(&(wpx_step){&wpx_resize_descriptor.about, .params = params}, src, &result));
    if (!extent)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        NAME ": extent is NULL: pass the address of a wpx_resize_extent");
    wpx_any_params known;
    wpx_resizing how;
    wpx_geometry geometry;
    WPX_TRY(wpx_read_parameters(&wpx_resize_descriptor, params, &known));
    WPX_TRY(describe(&(wpx_arguments){NAME, &known, src, .result = &result},
                     (int32_t[]){src->width, src->height}, &how, &geometry));
    for (int i = 0; i < WPX_AXES; i++) {
        const wpx_scaling *axis = &geometry.axes[i];
        double begin = axis->start + (double)axis->offset;
        double first = axis->origin - axis->shown.begin;
        extent->box[i] = begin + first * axis->shrink;
        extent->box[WPX_AXES + i] = begin + (first + geometry.size[i]) * axis->shrink;
    }
    wpx_range x = geometry.axes[WPX_X].shown;
    wpx_range y = geometry.axes[WPX_Y].shown;
    extent->picture = (wpx_rectangle){x.begin, y.begin, x.end - x.begin, y.end - y.begin};
    return WPX_OK;
}

/* A tile is an operation of its own, whose parameters have been checked. */
typedef struct wpx_tile_params {
    wpx_resize_params resize;
    wpx_resize_tile tile;
} wpx_tile_params;

static const char *const axis_names[] = {"columns", "rows"};

/* Moves the whole geometry's origins to those of the two views. */
static wpx_status cut_axis(wpx_geometry *geometry, int which, int32_t src_begin, wpx_range made) {
    wpx_scaling *axis = &geometry->axes[which];
    if (src_begin < 0 || made.begin < 0 || made.end > geometry->size[which])
        return WPX_FAIL(WPX_ERROR_BOUNDS,
                        NAME ": dst is %s %d to %d of a result that has %d, and src starts at %d: "
                             "keep both within the whole, which counts from 0",
                        axis_names[which], made.begin, made.end - 1, geometry->size[which],
                        src_begin);
    wpx_range shown = wpx_shown_among(axis, made.begin, made.end - made.begin);
    axis->start -= src_begin;
    axis->origin += shown.begin - axis->shown.begin;
    axis->shown = (wpx_range){shown.begin - made.begin, shown.end - made.begin};
    geometry->size[which] = made.end - made.begin;
    return WPX_OK;
}

static wpx_status check_holds(const wpx_resizing *how, const wpx_geometry *geometry, int which,
                              int32_t begin, int32_t length) {
    wpx_range read = wpx_source_range(how, geometry, which, geometry->axes[which].shown);
    if (read.begin >= 0 && read.end <= length)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_BOUNDS,
                    NAME
                    ": src has %d %s from %d on, but dst needs %d to %d: give it the region that "
                    "wpx_chain_source_region gives",
                    length, axis_names[which], begin, begin + read.begin, begin + read.end - 1);
}

static wpx_range range_from(int32_t begin, int32_t count) {
    return (wpx_range){begin, (int32_t)WPX_MIN((int64_t)begin + count, INT32_MAX)};
}

static wpx_status shape_tile(const wpx_arguments *step) {
    step->result->width = step->dst->width;
    step->result->height = step->dst->height;
    return WPX_OK;
}

static wpx_status plan_tile(const wpx_arguments *step, const wpx_context *context,
                            wpx_stage **stage) {
    const wpx_resize_tile *tile = &((const wpx_tile_params *)step->params)->tile;
    wpx_arguments whole = *step;
    whole.dst = NULL;
    wpx_resizing how;
    wpx_geometry geometry;
    WPX_TRY(wpx_check_shape(NAME, "the whole source", tile->whole_width, tile->whole_height,
                            step->src->format));
    WPX_TRY(describe(&whole, (int32_t[]){tile->whole_width, tile->whole_height}, &how, &geometry));
    WPX_TRY(cut_axis(&geometry, WPX_X, tile->src_x, range_from(tile->dst_x, step->dst->width)));
    WPX_TRY(cut_axis(&geometry, WPX_Y, tile->src_y, range_from(tile->dst_y, step->dst->height)));
    if (wpx_shows_anything(&geometry)) {
        WPX_TRY(check_holds(&how, &geometry, WPX_X, tile->src_x, step->src->width));
        WPX_TRY(check_holds(&how, &geometry, WPX_Y, tile->src_y, step->src->height));
    } else {
        geometry.axes[WPX_X].shown = geometry.axes[WPX_Y].shown = (wpx_range){0, 0};
    }
    return wpx_plan_resizing(step, context, &how, &geometry, stage);
}

wpx_status wpx_resize_part(wpx_context *context, const wpx_image *src, const wpx_image *dst,
                           const wpx_resize_params *params, const wpx_resize_tile *tile) {
    static const wpx_descriptor descriptor = {
        {NAME, .kind = WPX_OPERATION_RESIZE, .types = WPX_EVERY_TYPE},
        WPX_PARAMS_OF(tile, tile),
        .shape = shape_tile,
        .plan_as_given = plan_tile};
    wpx_any_params known;
    WPX_TRY(wpx_read_parameters(&wpx_resize_descriptor, params, &known));
    if (!tile)
        return WPX_FAIL(WPX_ERROR_ARGUMENT,
                        NAME ": tile is NULL: pass the address of a wpx_resize_tile");
    wpx_tile_params both = {.tile = *tile};
    memcpy(&both.resize, &known, sizeof both.resize);
    both.resize.struct_size = sizeof both;
    return wpx_run_operation(&descriptor, context, src, dst, &both);
}
