#include "batch/job.h"

#include <stdlib.h>

#include "operations/step.h"

static bool parse_quality(const char *text, void *field) {
    return parse_integers(text, 1, 1, 100, field);
}

static bool parse_format(const char *text, void *field) {
    *(const char **)field = text + (text[0] == '.');
    return wpx_file_format_holds(text) && text[text[0] == '.'] != '.';
}

static bool parse_list(const char *text, void *field) {
    return !*(const char **)field && parse_text(text, field);
}

static bool parse_colour(const char *text, void *field) {
    double rgb[3];
    return parse_text(text, field) && wpx_read_background(text, rgb) == WPX_OK;
}

static bool parse_metadata(const char *text, void *field) {
    static const char *const names[] = {"all", "none", NULL};
    return (*(wpx_metadata *)field = place_among(text, names)) != WPX_METADATA_DEFAULT;
}

static const value_kind colour_value = {
    parse_colour, "a name such as black, '#rrggbb', or one or three numbers from 0 to 255"};
static const value_kind metadata_value = {parse_metadata, "all or none"};
static const value_kind list_value = {parse_list, "one file, once; join several lists with cat"};
static const value_kind quality_value = {parse_quality, "a whole number from 1 to 100"};
static const value_kind format_value = {parse_format,
                                        "png, jpg, tif, pbm, pgm, ppm, pnm, pam or pfm"};
static const value_kind operation_value = {parse_text, "an operation, such as swirl"};

#define YUV_KINDS "nv12 nv21 i420 p010 yuyv uyvy"
#define FIELD(name) .offset = offsetof(job, name)

const option job_options[] = {
    {"--output", "FILE|FOLDER", &path_value, FIELD(output), .short_name = "-o",
     .help = "a .png, .jpg, .tif, .pgm, .ppm, .pam, .pfm...; or -"},
    {"--then", "OPERATION", &operation_value, .ends_step = true,
     .help = "pass the result on to another operation"},
    {"--premultiply", FIELD(pipeline.premultiply),
     .help = "take a last band of no stated meaning as alpha"},
    {"--no-premultiply", FIELD(pipeline.no_premultiply),
     .help = "filter each channel alone, not weighed by alpha"},
    {"--background", "COLOUR", &colour_value, FIELD(save.background), .choices = "white black",
     .help = "where an output has no alpha (default: white)"},
    {"--metadata", "all|none", &metadata_value, FIELD(save.metadata), .choices = "all none",
     .help = "also keep the location and the like, or keep nothing"},
    {"--full-range", FIELD(full_range), .help = "white is the type's largest value, at any depth"},
    {"--list", "FILE", &list_value, FIELD(list),
     .help = "more inputs, one on each line, or from find -print0"},
    {"--format", "EXTENSION", &format_value, FIELD(save.format),
     .choices = "png jpg tif pbm pgm ppm pnm pam pfm",
     .help = "of the outputs in a folder, or on standard output"},
    {"--quality", "Q", &quality_value, FIELD(save.quality),
     .help = "JPEG: 1 to 100 (default: a JPEG input's, or 95)"},
    {"--yuv-in", "KIND", &yuv_kind_value, FIELD(load.yuv.input), .choices = YUV_KINDS,
     .help = "the inputs are raw frames, such as nv12 or i420"},
    {"--yuv-out", "KIND", &yuv_kind_value, FIELD(load.yuv.output), .choices = YUV_KINDS,
     .help = "likewise the outputs"},
    {"--yuv-size", "WxH", &yuv_size_value, FIELD(load.yuv.size), .help = "of the inputs' frames"},
    {"--yuv-matrix", "MATRIX", &yuv_matrix_value, FIELD(load.yuv.matrix),
     .choices = "bt601 bt709 bt2020", .help = "bt601, bt709 or bt2020 (required for frames)"},
    {"--yuv-range", "RANGE", &yuv_range_value, FIELD(load.yuv.range), .choices = "limited full",
     .help = "limited or full (required for frames)"},
    {"--yuv-chroma", "SITING", &yuv_chroma_value, FIELD(load.yuv.chroma),
     .choices = "repeated left center top_left",
     .help = "repeated (default), left, center or top_left"},
    {"--yuv-like", "opencv", &yuv_like_value, FIELD(load.yuv.like), .choices = "opencv",
     .help = "write frames with OpenCV's bytes"},
    {"--skip-existing", FIELD(skip_existing), .help = "leave out the inputs whose output exists"},
    {"--in-place", FIELD(in_place), .help = "allow outputs to replace their inputs"},
    {"--device", "DEVICE", &device_value, FIELD(pipeline.device), .choices = DEVICE_CHOICES,
     .help = "auto (default: the quicker), cpu, cuda or cuda:N"},
    {"--threads", "N", &threads_value, FIELD(pipeline.threads),
     .help = "most CPU threads (default: every core)"},
    {"--verbose", FIELD(pipeline.verbose),
     .help = "print the device, what was fused, kernels and times"},
    {0},
};

bool takes_planes(const job *self) {
    return self->pipeline.steps[0]->operation->own.takes_planes;
}

bool gives_planes(const job *self) {
    return self->pipeline.steps[self->pipeline.step_count - 1]->operation->own.gives_planes;
}

bool gives_tensor(const job *self) {
    return self->pipeline.steps[self->pipeline.step_count - 1]->operation->own.gives_tensor;
}

void free_job(job *self) {
    for (int i = 0; i < self->pipeline.step_count; i++)
        free_step(self->pipeline.steps[i]);
    free((void *)self->pipeline.steps);
}
