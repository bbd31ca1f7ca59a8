/* What resize and to_tensor share: their parameters, and the checks of a source against them. */
#ifndef WPX_OPS_RESIZE_RESIZING_H
#define WPX_OPS_RESIZE_RESIZING_H

#include "engine/descriptor.h"
#include "kernels/resample/resample.h"

extern const char *const wpx_fit_names[];
extern const char *const wpx_filter_names[];
extern const char *const wpx_resize_like_names[];

/* clang-format off */
#define WPX_SIZE_PARAMETER(of, field, text, otherwise)                                             \
    {WPX_FIELD(of, field, "N", INTEGER), .help = (text), WPX_RANGE(1, WPX_MAX_HEIGHT),             \
     .fallback_text = (otherwise)}

#define WPX_RESIZING_PARAMETERS(of, default_filter)                                                \
    WPX_SIZE_PARAMETER(of, width, "of the result, in pixels", "keeps the aspect"),                 \
    WPX_SIZE_PARAMETER(of, height, "likewise", "keeps the aspect"),                                \
    WPX_SIZE_PARAMETER(of, shorter, "scales the shorter side to this, before any crop", "none"),   \
    {WPX_FIELD(of, fit, "FIT", CHOICE), .help = "how it meets a size of another aspect",           \
     .choices = wpx_fit_names, .fallback_text = "stretch, or crop with shorter"},                  \
    {WPX_FIELD(of, filter, "FILTER", CHOICE), .help = "weighs the source's pixels",                \
     .choices = wpx_filter_names, .fallback_text = (default_filter)},                              \
    {WPX_FIELD(of, antialias, NULL, SWITCH), .help = "widens the filter as the picture shrinks",   \
     .fallback_text = "on, unless like opencv"},                                                   \
    {WPX_FIELD(of, like, "LIBRARY", CHOICE), .help = "whose bytes to give",                        \
     .choices = wpx_resize_like_names, .fallback_text = "Pillow 13, or OpenCV for what it lacks"}, \
    {.name = "pad", .symbol = "V[,V...]", .kind = WPX_PARAMETER_RGBA,                              \
     .offset = offsetof(wpx_##of##_params, pad_red), .help = "the samples of the padding",         \
     WPX_RANGE(-FLT_MAX, FLT_MAX), .fallback_text = "114/255 of white, or 0 for a crop"}
/* clang-format on */

/* Checks the parameters against each other, and fills in their defaults. */
wpx_status wpx_complete_resizing(const char *operation, wpx_resize_filter default_filter,
                                 wpx_resize_params *params);

/* Whether the padding is a letterbox's default, which depends on white. */
bool wpx_pads_with_grey(const wpx_resize_params *params);

/* Checks them against the source's format, and takes a size that was left out from any `dst`.
 * `is_bgr` says which channel the padding's red is for. */
wpx_status wpx_describe_resizing(const wpx_arguments *step, const wpx_resize_params *params,
                                 bool is_bgr, wpx_resizing *how);

/* Refuses boxes that end at `right` and `bottom` at most, if they look like fractions of the image.
 */
wpx_status wpx_check_box_unit(const char *operation, const char *parameter, double right,
                              double bottom, int32_t width, int32_t height);

/* Refuses a part that cannot be scaled. */
wpx_status wpx_place_part(const char *operation, const wpx_resizing *how,
                          const wpx_source_part *part, wpx_geometry *geometry);

wpx_status wpx_plan_resizing(const wpx_arguments *step, const wpx_context *context,
                             const wpx_resizing *how, const wpx_geometry *geometry,
                             wpx_stage **stage);

/* The same as wpx_describe_resizing for to_tensor, which also sets the result's format. */
wpx_status wpx_describe_tensor(const wpx_arguments *step, wpx_resizing *how);

extern const wpx_descriptor wpx_to_tensor_descriptor;

#endif
