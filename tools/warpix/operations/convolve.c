/* warpix convolve. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "console/report.h"
#include "operations/border.h"
#include "operations/kernel_text.h"
#include "operations/operation.h"
#include "pictures/device.h"

#define KERNEL_NAMES "box, sobel-x, sobel-y, laplacian, emboss or sharpen"

typedef struct box_size {
    int32_t sides[2]; /* width and height */
    const char *text;
} box_size;

typedef struct convolve_settings {
    const char *text;
    const char *path;
    const char *text_x;
    const char *text_y;
    box_size box;
    optional_point anchor;
    double bias;
    bool normalize;
    bool flip;
    wpx_type type;
    border_settings border;
    /* What the kernel's options come to: a name, a 2-D kernel or a separable pair. */
    wpx_named_kernel named;
    kernel whole;
    kernel along_x;
    kernel along_y;
} convolve_settings;

static bool parse_box_size(const char *text, void *field) {
    box_size *box = field;
    box->text = text;
    if (!parse_integers(text, 1, 1, WPX_MAX_TAPS, box->sides))
        return parse_integers(text, 2, 1, WPX_MAX_TAPS, box->sides);
    box->sides[1] = box->sides[0];
    return true;
}

static const value_kind size_value = {parse_box_size,
                                      "N or W,H: whole numbers from 1 to " SPELL(WPX_MAX_TAPS)};
static const value_kind kernel_value = {parse_text,
                                        "weights, such as '1 2 1; 2 4 2; 1 2 1', or " KERNEL_NAMES};
static const value_kind taps_value = {parse_text, "weights, such as '1 2 1'"};

#define FIELD(name) .offset = offsetof(convolve_settings, name)

static const option options[] = {
    {"--kernel", "TEXT|NAME", &kernel_value, FIELD(text),
     .choices = "box sobel-x sobel-y laplacian emboss sharpen",
     .help = "weights, with ';' after each row, or a name"},
    {"--kernel-file", "FILE", &path_value, FIELD(path),
     .help = "weights as text or CSV, with a row on each line"},
    {"--kernel-x", "TEXT", &taps_value, FIELD(text_x),
     .help = "a separable kernel's weights along x (default: 1)"},
    {"--kernel-y", "TEXT", &taps_value, FIELD(text_y),
     .help = "a separable kernel's weights along y (default: 1)"},
    {"--size", "N|W,H", &size_value, FIELD(box), .help = "of the box kernel (default: 3)"},
    {"--anchor", "X,Y", &point_value, FIELD(anchor),
     .help = "the weight on the pixel, from 0 (default: size / 2)"},
    {"--bias", "V", &number_value, FIELD(bias), .help = "is added to each result (default: 0)"},
    {"--normalize", FIELD(normalize), .help = "divide the weights by their sum"},
    {"--flip", FIELD(flip), .help = "true convolution: turn the kernel half a circle"},
    {"--type", "TYPE", &type_value, FIELD(type), .choices = "f32",
     .help = "f32 keeps signs and fractions: write a .tif or .pfm"},
    BORDER_OPTIONS(convolve_settings, "for constant"),
    {0},
};

static bool check_one_kernel(const convolve_settings *convolve) {
    const char *given[3];
    int count = 0;
    if (convolve->text)
        given[count++] = "--kernel";
    if (convolve->path)
        given[count++] = "--kernel-file";
    if (convolve->text_x || convolve->text_y)
        given[count++] = convolve->text_x ? "--kernel-x" : "--kernel-y";
    if (count == 0)
        return REFUSE("convolve needs --kernel, --kernel-file, or --kernel-x and --kernel-y, such "
                      "as --kernel '1 2 1; 2 4 2; 1 2 1'");
    return count == 1 || REFUSE("%s and %s each give a kernel: leave one out", given[0], given[1]);
}

static bool read_taps(const char *option_name, const char *text, kernel *taps) {
    if (!parse_kernel(option_name, text ? text : "1", taps))
        return false;
    if (taps->width > 1 && taps->height > 1)
        return REFUSE("%s has %d rows of %d weights: give one row, or use --kernel", option_name,
                      taps->height, taps->width);
    taps->width *= taps->height;
    taps->height = 1;
    return taps->width <= WPX_MAX_TAPS ||
           REFUSE("%s has %d weights: give at most %d", option_name, taps->width, WPX_MAX_TAPS);
}

static bool check_kernel_size(const char *source, const kernel *whole) {
    return (whole->width <= WPX_MAX_KERNEL_SIZE && whole->height <= WPX_MAX_KERNEL_SIZE) ||
           REFUSE("%s: the kernel is %dx%d: give at most %d each way, or use --kernel-x and "
                  "--kernel-y",
                  source, whole->width, whole->height, WPX_MAX_KERNEL_SIZE);
}

/* A kernel's name or a file's, such as "./3x3.csv". */
static bool is_meant_as_name(const char *text) {
    const char *extension = strrchr(text, '.');
    bool has_extension =
        extension && isalpha((unsigned char)extension[1]) && isalpha((unsigned char)extension[2]);
    return (isalpha((unsigned char)text[0]) || has_extension) && !strpbrk(text, "[{\r\n");
}

static bool read_kernel(convolve_settings *convolve) {
    static const char *const names[] = {"box",    "sobel-x", "sobel-y", "laplacian",
                                        "emboss", "sharpen", NULL};
    if (convolve->path)
        return read_kernel_file(convolve->path, &convolve->whole) &&
               check_kernel_size(convolve->path, &convolve->whole);
    if (!convolve->text)
        return read_taps("--kernel-x", convolve->text_x, &convolve->along_x) &&
               read_taps("--kernel-y", convolve->text_y, &convolve->along_y);
    if (!is_meant_as_name(convolve->text))
        return parse_kernel("--kernel", convolve->text, &convolve->whole) &&
               check_kernel_size("--kernel", &convolve->whole);
    convolve->named = place_among(convolve->text, names);
    return convolve->named != WPX_KERNEL_DEFAULT ||
           REFUSE("--kernel is '%s': give %s; a file goes after --kernel-file", convolve->text,
                  kernel_value.expected);
}

static bool prepare(void *settings) {
    convolve_settings *convolve = settings;
    if (!check_one_kernel(convolve) || !check_border(&convolve->border) || !read_kernel(convolve))
        return false;
    return !convolve->box.text || convolve->named == WPX_KERNEL_BOX ||
           REFUSE("--size is '%s', which only --kernel box uses: leave it out", convolve->box.text);
}

static void release(void *settings) {
    convolve_settings *convolve = settings;
    free(convolve->whole.weights);
    free(convolve->along_x.weights);
    free(convolve->along_y.weights);
}

static bool fit(const void *settings, picture_shape *shape) {
    const convolve_settings *convolve = settings;
    if (!border_fits(&convolve->border, shape->format))
        return false;
    if (convolve->type == WPX_TYPE_F32)
        *shape = with_type(*shape, WPX_TYPE_F32);
    return !convolve->type || convolve->type == wpx_format_type(shape->format) ||
           REFUSE("--type is '%s', but the picture is %s: give f32, or leave it out",
                  type_name(convolve->type), wpx_format_name(shape->format));
}

static wpx_convolve_params params_of(const convolve_settings *convolve) {
    wpx_convolve_params params = {
        WPX_PARAMS_INIT(convolve),
        .named = convolve->named,
        .width = convolve->box.sides[0],
        .height = convolve->box.sides[1],
        .weights = convolve->whole.weights,
        .weights_x = convolve->along_x.weights,
        .weights_y = convolve->along_y.weights,
        .anchor_x = convolve->anchor.x,
        .anchor_y = convolve->anchor.y,
        .bias = convolve->bias + convolve->whole.offset + convolve->along_x.offset +
                convolve->along_y.offset,
        .normalize = convolve->normalize,
        .flip = convolve->flip,
        .border = convolve->border.mode,
    };
    if (!convolve->named) {
        params.width = params.weights ? convolve->whole.width : convolve->along_x.width;
        params.height = params.weights ? convolve->whole.height : convolve->along_y.width;
    }
    return params;
}

static void add_changes(const void *settings, wpx_save_params *params) {
    const convolve_settings *convolve = settings;
    if (convolve->type == WPX_TYPE_F32)
        params->changes |= WPX_CHANGE_CONVERTED;
    wpx_convolve_params own = params_of(convolve);
    if (!meaning_keeps_levels(&(wpx_step){wpx_operation_named("convolve"), .params = &own}))
        params->changes |= WPX_CHANGE_RESCALED;
}

static const char *uses_numbers(const void *settings) {
    const convolve_settings *convolve = settings;
    if (convolve->type == WPX_TYPE_F32)
        return "--type f32";
    return params_of(convolve).bias != 0 ? "the bias" : NULL;
}

static double cpu_seconds(const void *settings, picture_shape source) {
    const convolve_settings *convolve = settings;
    wpx_convolve_params params = params_of(convolve);
    double taps = params.weights ? params.width * params.height : params.width + params.height;
    return filter_seconds(source, taps, !params.weights || convolve->type == WPX_TYPE_F32);
}

static wpx_status apply(meaning_call *call, const void *settings, const wpx_image *maps) {
    (void)maps;
    const convolve_settings *convolve = settings;
    wpx_convolve_params params = params_of(convolve);
    wpx_step step = {wpx_operation_named("convolve"), .params = &params};
    return meaning_run(call, &step, outside_of(&convolve->border));
}

const operation convolve_operation = {
    .options = options,
    .settings_size = sizeof(convolve_settings),
    .changes = WPX_CHANGE_FILTERED,
    .add_changes = add_changes,
    .uses_numbers = uses_numbers,
    .prepare = prepare,
    .release = release,
    .fit = fit,
    .cpu_seconds = cpu_seconds,
    .apply = apply,
};
