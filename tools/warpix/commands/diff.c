/* warpix diff: compare two pictures, and say what their difference looks like. */
#include <inttypes.h>
#include <stdlib.h>

#include "commands/commands.h"
#include "common/failure.h"
#include "common/paths.h"
#include "console/report.h"
#include "console/signals.h"
#include "diff/conform.h"
#include "diff/recognize.h"
#include "diff/where.h"
#include "pictures/pages.h"

enum {
    EXIT_DIFFERENT = 1
};

typedef struct diff_settings {
    const char *output;
    double tolerance;
} diff_settings;

const option diff_options[] = {
    {"--output", "FILE", &path_value, offsetof(diff_settings, output), .short_name = "-o",
     .help = "also draw where the pictures differ"},
    {"--tolerance", "T", &non_negative_value, offsetof(diff_settings, tolerance),
     .help = "samples within T of each other are equal (default: 0)"},
    {0},
};

static bool check_names(const diff_settings *settings, argument_list files) {
    if (files.count < 2)
        return REFUSE("diff needs two pictures, EXPECTED and GOT: see 'warpix diff --help'");
    if (files.count > 2)
        return REFUSE("diff takes two pictures, but '%s' follows '%s': name an output with -o",
                      files.items[2], files.items[1]);
    const char *output = settings->output;
    if (!output)
        return true;
    if (is_same_file(files.items[0], output) || is_same_file(files.items[1], output))
        return REFUSE("%s: the output is also an input: choose another name", output);
    return check_picture_output(output, NULL);
}

/* Two files, which are compared page by page. */
typedef struct diff_run {
    diff_settings settings;
    page_reader inputs[2];
    wpx_image images[2];
    wpx_file_info *infos[2];
    wpx_stack_writer *where;
    notice_list where_notices;
    FILE *stream;
} diff_run;

/* The drawing has no alpha, so it must not show the colour that expected hides. */
static wpx_status darken_hidden(const wpx_image *expected, wpx_image *shown) {
    wpx_context *cpu = NULL;
    WPX_TRY(wpx_image_alloc(NULL, shown, expected->width, expected->height, expected->format,
                            WPX_MEMORY_HOST));
    WPX_TRY(
        wpx_context_create(&cpu, &(wpx_context_params){WPX_PARAMS_INIT(context), .threads = 1}));
    wpx_status status = wpx_premultiply(cpu, expected, shown);
    wpx_context_destroy(cpu);
    return status;
}

static bool save_where(diff_run *run, diff_comparison pair) {
    wpx_image backdrop = {0};
    wpx_image picture = {0};
    bool ok = !run->infos[0]->has_alpha || succeeded(darken_hidden(&run->images[0], &backdrop));
    if (ok && backdrop.data)
        pair.expected = diff_view(&backdrop);
    ok = ok && succeeded(diff_draw_where(&pair, &picture)) &&
         succeeded(wpx_stack_add(run->where, &picture, NULL));
    if (ok)
        keep_notice(&run->where_notices);
    wpx_image_free(&picture);
    wpx_image_free(&backdrop);
    return ok;
}

static void print_count(FILE *stream, const char *label, int64_t count, int64_t total) {
    (void)fprintf(stream, "  %-8s %" PRId64 " of %" PRId64 " differ (%.3g%%)\n", label, count,
                  total, 100.0 * count / total);
}

static void print_numbers(FILE *stream, const diff_comparison *pair) {
    int64_t pixels = pair->width * pair->height;
    diff_place at = pair->largest_at;
    print_count(stream, "pixels:", pair->pixels, pixels);
    print_count(stream, "samples:", pair->samples, pixels * pair->got.channels);
    if (pair->lone_nans > 0)
        (void)fprintf(stream, "  NaN:     %" PRId64 " sample%s, in one picture only\n",
                      pair->lone_nans, diff_plural(pair->lone_nans));
    (void)fprintf(stream,
                  "  largest: %.9g at x = %" PRId64 ", y = %" PRId64
                  ", channel %d (expected %.9g, got %.9g)\n",
                  pair->largest, at.x, at.y, at.channel, diff_at(&pair->expected, at),
                  diff_at(&pair->got, at));
    (void)fprintf(stream,
                  "  box:     x = %" PRId64 " to %" PRId64 ", y = %" PRId64 " to %" PRId64
                  " (%" PRId64 "x%" PRId64 ")\n",
                  pair->left, pair->right, pair->top, pair->bottom, pair->right - pair->left + 1,
                  pair->bottom - pair->top + 1);
}

static void print_shape(FILE *stream, const char *label, const diff_shape *shape) {
    (void)fprintf(stream, "%s: %s\n  cause: %s\n  fix:   %s\n", label, shape->title, shape->cause,
                  shape->fix);
}

static void print_verdict(FILE *stream, const diff_comparison *pair) {
    diff_shapes shapes = diff_recognize(pair);
    if (shapes.count == 1) {
        print_shape(stream, "shape", &shapes.items[0]);
    } else if (shapes.count == 0) {
        (void)fputs("shape: none of the usual shapes fits\n", stream);
    } else {
        (void)fputs(
            "shape: undecided: this picture is too regular to tell these apart; try a photo\n",
            stream);
        for (int i = 0; i < shapes.count; i++)
            (void)fprintf(stream, "  maybe: %s\n", shapes.items[i].title);
    }
}

static void print_heading(FILE *stream, const char *verdict, const wpx_image images[2]) {
    (void)fprintf(stream, "%s: ", verdict);
    if (images[0].width != images[1].width || images[0].height != images[1].height ||
        images[0].format != images[1].format)
        (void)fprintf(stream, "expected is %dx%d %s, but got is ", images[0].width,
                      images[0].height, wpx_format_name(images[0].format));
    (void)fprintf(stream, "%dx%d %s\n", images[1].width, images[1].height,
                  wpx_format_name(images[1].format));
}

/* Returns the exit status. */
static int print_result(FILE *stream, const wpx_image images[2], const diff_shapes *changes,
                        const diff_comparison *pair) {
    bool same_size = diff_same_size(&pair->expected, &pair->got);
    bool is_equal = same_size && changes->count == 0 && pair->pixels == 0;
    print_heading(stream, is_equal ? "equal" : "different", images);
    for (int i = 0; i < changes->count; i++)
        print_shape(stream, "format", &changes->items[i]);
    if (!same_size)
        (void)fprintf(stream, "in the top left %" PRId64 "x%" PRId64 ", which both have:\n",
                      pair->width, pair->height);
    else if (changes->count > 0)
        (void)fputs("apart from that:\n", stream);
    if (pair->pixels > 0)
        print_numbers(stream, pair);
    else if (pair->largest > 0)
        (void)fprintf(stream, "  largest: %.9g, within the tolerance of %g\n", pair->largest,
                      pair->tolerance);
    else if (!is_equal)
        (void)fputs("  no pixel differs\n", stream);
    if (pair->pixels > 0 || !same_size)
        print_verdict(stream, pair);
    return is_equal ? EXIT_SUCCESS : EXIT_DIFFERENT;
}

static int compare(diff_run *run) {
    diff_picture expected = diff_view(&run->images[0]);
    diff_picture got = diff_view(&run->images[1]);
    diff_conformed alike;
    diff_comparison pair = {0};
    int status = EXIT_ERROR;
    if (!diff_conform(&expected, &got, &alike) ||
        !diff_compare(&alike.expected, &alike.got, run->settings.tolerance, alike.step, &pair)) {
        report("out of memory");
    } else if (!run->where || save_where(run, pair)) {
        if (run->inputs[0].count > 1 || run->inputs[1].count > 1)
            (void)fprintf(run->stream, "page %d: ", run->inputs[0].read - 1);
        status = print_result(run->stream, run->images, &alike.changes, &pair);
    }
    diff_free_comparison(&pair);
    diff_free_conformed(&alike);
    return status;
}

static int compare_next_pages(diff_run *run) {
    bool ok = true;
    for (int i = 0; i < 2 && ok; i++) {
        wpx_status status = read_page(&run->inputs[i], &run->images[i], &run->infos[i]);
        ok = check_page(&run->inputs[i], status, run->infos[i]);
        report_notices(run->inputs[i].path, &run->inputs[i].notices);
    }
    int status = ok ? compare(run) : EXIT_ERROR;
    for (int i = 0; i < 2; i++) {
        wpx_image_free(&run->images[i]);
        wpx_file_free(run->infos[i]);
        run->infos[i] = NULL;
    }
    return status;
}

/* Returns the worst status of any page. */
static int compare_files(diff_run *run) {
    const char *output = run->settings.output;
    int32_t expected = run->inputs[0].count;
    int32_t got = run->inputs[1].count;
    int32_t common = expected < got ? expected : got;
    if (output && !succeeded(create_pages(output, NULL, common, &run->where)))
        return EXIT_ERROR;
    /* The text must not end up inside a picture that goes to standard output. */
    run->stream = output && is_standard_output(output) ? stderr : stdout;
    int worst = expected == got ? EXIT_SUCCESS : EXIT_DIFFERENT;
    if (expected != got)
        (void)fprintf(run->stream, "different: expected has %d page%s, but got has %d\n", expected,
                      diff_plural(expected), got);
    for (int32_t page = 0; page < common && worst != EXIT_ERROR; page++) {
        int status = compare_next_pages(run);
        worst = status > worst ? status : worst;
    }
    if (worst == EXIT_ERROR)
        wpx_stack_discard(run->where);
    else if (run->where && !succeeded(wpx_stack_finish(run->where)))
        worst = EXIT_ERROR;
    if (worst != EXIT_ERROR)
        report_notices(output, &run->where_notices);
    return worst;
}

int run_diff(const command *self, argument_list arguments) {
    diff_run run = {0};
    load_settings load = DEFAULT_LOAD_SETTINGS;
    parse_outcome outcome = parse_command(self, (void *[]){&run.settings, &load}, &arguments);
    if (outcome != PARSE_OK)
        return exit_status_of(outcome);
    if (!check_names(&run.settings, arguments))
        return EXIT_ERROR;
    guard_outputs();
    int status = EXIT_ERROR;
    if (succeeded(open_pages(arguments.items[0], &load, &run.inputs[0])) &&
        succeeded(open_pages(arguments.items[1], &load, &run.inputs[1])))
        status = compare_files(&run);
    close_pages(&run.inputs[0]);
    close_pages(&run.inputs[1]);
    return status;
}
