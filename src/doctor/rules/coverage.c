/* output-not-covered. */
#include <inttypes.h>

#include "doctor/rules/grid_fit.h"
#include "doctor/rules/rules.h"

static const char *missing_part(exam *of, const shortfall *gap, extent covered) {
    const image_shape *shape = &gap->shape;
    uint64_t columns = shape->width - covered.x;
    uint64_t rows = shape->height - covered.y;
    if (shape->height == 1)
        return phrase(of, "the last %s of %s", number(of, columns),
                      amount(of, shape->width, "element"));
    const char *image = phrase(of, "a %" PRIu64 "x%" PRIu64 " output", shape->width, shape->height);
    if (gap->fault == GRID_FLAT)
        return phrase(of, "all but the first row of %s", image);
    return phrase(of, "the last %s%s%s of %s", columns ? amount(of, columns, "column") : "",
                  columns && rows ? " and " : "", rows ? amount(of, rows, "row") : "", image);
}

static const char *cure(exam *of, const shortfall *gap) {
    bool is_narrow = covered_by(&gap->launch, &gap->shape).x < gap->shape.width;
    const char *size = gap->shape.height == 1 ? "count" : is_narrow ? "width" : "height";
    uint64_t side = is_narrow ? gap->launch.block.x : gap->launch.block.y;
    switch (gap->fault) {
    case GRID_FLAT:
        return "launch in two dimensions, with dim3 block(16, 16) and dim3 grid((width + 15) / 16, "
               "(height + 15) / 16).";
    case GRID_EXCHANGED:
        return "its x and y look exchanged: size x by the width, and y by the height.";
    case GRID_ROUNDED_DOWN:
        return phrase(of, "round up, (%s + %" PRIu64 ") / %" PRIu64 ", and guard the kernel.", size,
                      side - 1, side);
    default:
        return phrase(
            of, "launch (%s + %" PRIu64 ") / %" PRIu64 " blocks along %s, or loop in the kernel.",
            size, side - 1, side, is_narrow ? "x" : "y");
    }
}

/* `reader` may be NULL. */
static void report(exam *of, buffer *which, const actor *reader) {
    shortfall *gap = &which->shortfall;
    bool holds_nothing = !is_host_visible(which) && !shared_size(gap->missing, which->defined);
    bool holds_fill = which->upload.kind == RECORD_FILL;
    bool has_thread_each = threads_of(&gap->launch) >= gap->shape.width * gap->shape.height;
    bool is_sure = holds_nothing || holds_fill ||
                   (gap->fault != GRID_TOO_SMALL && gap->is_stated) ||
                   (gap->fault == GRID_FLAT && has_thread_each);
    extent threads = {gap->launch.grid.x * gap->launch.block.x,
                      gap->launch.grid.y * gap->launch.block.y, 1};
    const char *detail =
        phrase(of, "Its grid, %s, covers %s.", geometry(of, &gap->launch), dimensions(of, threads));
    if (gap->fault == GRID_FLAT)
        detail = phrase(
            of, "The kernel uses y, but its launch, %s, is one-dimensional, so y is always 0.",
            geometry(of, &gap->launch));
    add_finding(
        of, (claim){"output-not-covered", gap->by,
                    phrase(of, "%s left %s unwritten%s.", who(of, gap->by),
                           missing_part(of, gap, covered_by(&gap->launch, &gap->shape)),
                           reader ? phrase(of, ", and %s reads them",
                                           reader->kernel ? who(of, *reader) : place(of, *reader))
                                  : ""),
                    detail, cure(of, gap), .is_guess = !is_sure, .buffer = which,
                    .bytes = gap->missing});
    free_spans(&gap->missing);
    excuse(which);
}

static void note_shortfall(exam *of, const operation *launch, const access *used) {
    shortfall found = find_shortfall(launch, used, kernel_named(of, launch->by.kernel).uses_y);
    if (found.fault == GRID_FITS)
        return;
    buffer *which = used->buffer;
    const image_shape *shape = &found.shape;
    extent covered = covered_by(&launch->launch, shape);
    spans reached =
        rectangle(shape->begin, covered.x * shape->pixel_bytes, covered.y, shape->stride);
    found.missing =
        rectangle(shape->begin, shape->width * shape->pixel_bytes, shape->height, shape->stride);
    remove_spans(&found.missing, reached);
    /* Another launch may have done the rest first. */
    remove_spans(&found.missing, which->results.unused);
    free_spans(&reached);
    if (found.missing.count || !which->shortfall.missing.count) {
        found.by = launch->by;
        found.launch = launch->launch;
        free_spans(&which->shortfall.missing);
        which->shortfall = found;
    }
    if (shape->height > 1)
        which->shape = *shape;
}

void check_coverage(exam *of, const operation *next) {
    bool is_launch = next->by.kind == RECORD_LAUNCH;
    for (size_t i = 0; i < next->access_count; i++) {
        const access *used = &next->accesses[i];
        buffer *which = used->buffer;
        shortfall *gap = &which->shortfall;
        if (used->is_stray || which->is_pool)
            continue;
        if (is_launch && !which->shape.stride)
            which->shape = stated_shape(next, which);
        /* A launch that finishes the job in place reads those bytes too. */
        spans consumed = without(gap->missing, used->written);
        if (!of->saw_too_little && shared_size(consumed, used->read) > used->touch.read_gap)
            report(of, which, &next->by);
        free_spans(&consumed);
        gap->spared |= used->read.count && !used->written.count;
        /* The next frame's clearing or upload does not make up for this one's hole. */
        if (is_launch || size_of(used->written) < which->bytes || !is_host_visible(which))
            remove_spans(&gap->missing, used->written);
        if (is_launch && !next->by_library && !next->record->graph && !used->touch.write_gap)
            note_shortfall(of, next, used);
    }
}

void settle_coverage(exam *of, buffer *which, bool is_certain) {
    const shortfall *gap = &which->shortfall;
    bool may_be_read = is_host_visible(which) || !gap->spared;
    if (gap->missing.count &&
        (is_certain || (may_be_read && gap->fault != GRID_TOO_SMALL && !of->saw_too_little)))
        report(of, which, NULL);
}
