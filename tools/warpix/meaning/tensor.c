/* A tensor cannot say what its samples mean, so what it would hide is refused. */
#include "common/failure.h"
#include "meaning/steps.h"

static wpx_status check_last_channel(const meaning_call *call, meaning_findings found,
                                     bool has_chosen_background) {
    if (!call->src->meaning.has_alpha)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "the picture's last channel is a band, not alpha: add --keep-channels, or "
                        "choose channels with reorder first");
    if (found.has_transparency && !has_chosen_background)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "the picture has transparency: add --background COLOUR to lay it over "
                        "one, --no-premultiply to drop alpha as Pillow's convert(\"RGB\") does, or "
                        "--keep-channels");
    return WPX_OK;
}

static wpx_status reorder_and_run(meaning_call *call, const wpx_step *step, scratch *spare) {
    const wpx_image *src = call->src->image;
    int32_t channels = wpx_format_channels(call->dst->image->format);
    const char *grey_letters = channels == 1 ? "y" : "yyy";
    wpx_reorder_params params = {WPX_PARAMS_INIT(reorder),
                                 .to = wpx_format_channels(src->format) < 3 ? grey_letters : "rgb"};
    wpx_image image;
    WPX_TRY(scratch_image(spare,
                          &(wpx_image){.width = src->width,
                                       .height = src->height,
                                       .format = call->dst->image->format},
                          wpx_format_type(src->format), &image));
    meaning_call reorder = *call;
    reorder.dst = &(meant_image){.image = &image};
    WPX_TRY(meaning_run(&reorder, &(wpx_step){wpx_operation_named("reorder"), .params = &params},
                        (meaning_pixel){0}));
    return note_kernel(call, wpx_step_run(call->context, step, &image, call->dst->image));
}

static wpx_status check_fractions(const meaning_call *call) {
    wpx_type type = wpx_format_type(call->src->image->format);
    if (type == WPX_TYPE_U8)
        return WPX_OK;
    scratch spare = start_scratch(call);
    mirror host;
    wpx_status status = fetch_image(&spare, call->src->image, &host);
    if (status == WPX_OK)
        status = wpx_check_fractions(&host.host);
    if (status == WPX_ERROR_MISMATCH)
        set_failure("the samples are values, not fractions of a white of %g: add --divisor with "
                    "their own white, such as 255, or with 1 to keep the values",
                    meaning_white(type));
    return finish_scratch(&spare, status);
}

static wpx_status check_samples(const meaning_call *call, meaning_findings found,
                                meaning_choices chosen) {
    if (found.has_missing)
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "the picture has missing samples (nodata or NaN), which a tensor cannot "
                        "mark: fill them in first, as gdal_fillnodata does");
    return chosen.has_scale ? WPX_OK : check_fractions(call);
}

wpx_status meaning_to_tensor(meaning_call *call, const wpx_step *step, meaning_pixel given,
                             meaning_choices chosen) {
    meaning_findings found;
    WPX_TRY(meaning_survey(call, &found));
    WPX_TRY(check_samples(call, found, chosen));
    int32_t channels = wpx_format_channels(call->src->image->format);
    bool keeps_channels = channels == wpx_format_channels(call->dst->image->format);
    if (!keeps_channels && channels % 2 == 0)
        WPX_TRY(check_last_channel(call, found, chosen.has_background));
    wpx_any_params params;
    WPX_TRY(meaning_complete(call, step, given, &found, &params));
    meaning stated = call->src->meaning;
    if (given.count == 0 && may_pad(&params) && stated.has_nodata && !isfinite(stated.nodata))
        return WPX_FAIL(WPX_ERROR_MISMATCH,
                        "the padding would be the picture's nodata, which is %g: give a finite "
                        "value as --pad",
                        stated.nodata);
    wpx_step whole = {step->operation, .params = &params};
    if (keeps_channels)
        return run_step(call, &whole, weighs_alpha(call, NULL));
    scratch spare = start_scratch(call);
    return finish_scratch(&spare, reorder_and_run(call, &whole, &spare));
}
