/* warpix convolve takes its kernel as text, from a file, or by name. */
#include <ctype.h>
#include <stdlib.h>
#include <string.h>

#include "console/report.h"
#include "operations/kernel_text.h"
#include "operations/step.h"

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
    /* What those come to, unless it is a name: a 2-D kernel or a separable pair. */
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
                                        "weights, such as '1 2 1; 2 4 2; 1 2 1', or a name"};
static const value_kind taps_value = {parse_text, "weights, such as '1 2 1'"};

#define FIELD(name) .offset = offsetof(convolve_settings, name)

static const option options[] = {
    {"--kernel", "TEXT|NAME", &kernel_value, FIELD(text), .parameter = "named",
     .help = "weights, with ';' after each row, or a name"},
    {"--kernel-file", "FILE", &path_value, FIELD(path),
     .help = "weights as text or CSV, with a row on each line"},
    {"--kernel-x", "TEXT", &taps_value, FIELD(text_x),
     .help = "a separable kernel's weights along x (default: 1)"},
    {"--kernel-y", "TEXT", &taps_value, FIELD(text_y),
     .help = "a separable kernel's weights along y (default: 1)"},
    {"--size", "N|W,H", &size_value, FIELD(box), .help = "of the box kernel (default: 3)"},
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
    return true;
}

/* A kernel's name or a file's, such as "./3x3.csv". */
static bool is_meant_as_name(const char *text) {
    const char *extension = strrchr(text, '.');
    bool has_extension =
        extension && isalpha((unsigned char)extension[1]) && isalpha((unsigned char)extension[2]);
    return (isalpha((unsigned char)text[0]) || has_extension) && !strpbrk(text, "[{\r\n");
}

static bool read_kernel(pipeline_step *step) {
    convolve_settings *convolve = (void *)step->own;
    if (convolve->path)
        return read_kernel_file(convolve->path, &convolve->whole);
    if (!convolve->text)
        return read_taps("--kernel-x", convolve->text_x, &convolve->along_x) &&
               read_taps("--kernel-y", convolve->text_y, &convolve->along_y);
    if (!is_meant_as_name(convolve->text))
        return parse_kernel("--kernel", convolve->text, &convolve->whole);
    const wpx_operation *library = step->operation->library;
    return wpx_params_set_text(library, wpx_parameter_named(library, "named"), convolve->text,
                               &step->params) == WPX_OK ||
           refuse_step(
               step, ", or weights such as '1 2 1; 2 4 2; 1 2 1'; a file goes after --kernel-file");
}

static bool prepare(pipeline_step *step) {
    const convolve_settings *convolve = (const void *)step->own;
    if (!check_one_kernel(convolve) || !read_kernel(step))
        return false;
    wpx_convolve_params params;
    memcpy(&params, &step->params, sizeof params);
    if (convolve->box.text && params.named != WPX_KERNEL_BOX)
        return REFUSE("--size is '%s', which only --kernel box uses: leave it out",
                      convolve->box.text);
    params.weights = convolve->whole.weights;
    params.weights_x = convolve->along_x.weights;
    params.weights_y = convolve->along_y.weights;
    params.width = params.weights ? convolve->whole.width : convolve->along_x.width;
    params.height = params.weights ? convolve->whole.height : convolve->along_y.width;
    if (params.named) {
        params.width = convolve->box.sides[0];
        params.height = convolve->box.sides[1];
    }
    params.bias =
        params.bias + convolve->whole.offset + convolve->along_x.offset + convolve->along_y.offset;
    memcpy(&step->params, &params, sizeof params);
    return true;
}

static void release(pipeline_step *step) {
    convolve_settings *convolve = (void *)step->own;
    free(convolve->whole.weights);
    free(convolve->along_x.weights);
    free(convolve->along_y.weights);
}

static const char *origin_of(const pipeline_step *step, const char *parameter) {
    const convolve_settings *convolve = (const void *)step->own;
    if (convolve->path || convolve->text)
        return convolve->path ? convolve->path : "--kernel";
    return place_among(parameter, (const char *const[]){"height", "weights_y", NULL})
               ? "--kernel-y"
               : "--kernel-x";
}

const tailoring convolve_tailoring = {
    "convolve",
    .notes = "Write that to a .tif or .pfm. Give --kernel, --kernel-file, or --kernel-x and\n"
             "--kernel-y.",
    .example = "--kernel '1 2 1; 2 4 2; 1 2 1' --normalize photo.jpg -o a.png",
    .hidden = (const char *const[]){"named", "width", "height", NULL},
    .options = options,
    .own_size = sizeof(convolve_settings),
    .prepare = prepare,
    .release = release,
    .origin_of = origin_of,
};
