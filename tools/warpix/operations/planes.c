/* warpix split and warpix merge. */
#include "operations/operation.h"

static wpx_status split(meaning_call *call, const pipeline_step *step) {
    (void)step;
    return meaning_split(call);
}

static wpx_status merge(meaning_call *call, const pipeline_step *step) {
    const bool *no_alpha = (const void *)step->own;
    return meaning_merge(call, !*no_alpha);
}

static bool prepare(pipeline_step *step) {
    step->changes = WPX_CHANGE_REORDERED;
    step->apply = step->operation->own.takes_planes ? merge : split;
    return true;
}

static bool fit_split(const pipeline_step *step, picture_shape *shape) {
    (void)step;
    shape->count = wpx_format_channels(shape->format);
    *shape = with_channels(*shape, 1);
    return true;
}

static bool fit_merge(const pipeline_step *step, picture_shape *shape) {
    (void)step;
    *shape = with_channels(*shape, shape->count);
    shape->count = 1;
    return true;
}

const tailoring split_tailoring = {
    .name = "split",
    .summary = "Write each channel as a grey picture",
    .details = "The %d in the output's name becomes the channel's number, from 0.",
    .example = "photo.jpg -o plane%d.pgm",
    .gives_planes = true,
    .prepare = prepare,
    .fit = fit_split,
};

static const option merge_options[] = {
    {"--no-alpha", .help = "the last of two or four planes is data, not alpha"},
    {0},
};

const tailoring merge_tailoring = {
    .name = "merge",
    .summary = "Join grey pictures as the channels of one",
    .details = "Give up to four, of one size and type: grey and alpha, RGB, or RGB and alpha.",
    .example = "r.pgm g.pgm b.pgm -o colour.png",
    .options = merge_options,
    .own_size = sizeof(bool),
    .takes_planes = true,
    .prepare = prepare,
    .fit = fit_merge,
};
