/* swapped-buffers, and swapped-copy where the stated direction gives nothing away. */
#include "doctor/rules/rules.h"

static bool is_blank(const buffer *which) {
    return !which->defined.count && !is_host_visible(which) && !which->excused;
}

/* It holds what the host put there, and no kernel's work. */
static bool is_pristine(const buffer *which) {
    return !which->history[USE_WRITTEN].count && !which->excused;
}

static bool clobbers_upload(const access *used) {
    const buffer *which = used->buffer;
    return !used->is_stray && !used->read.count && !which->excused &&
           which->upload.kind == RECORD_COPY && shared_size(used->written, which->unused_upload);
}

static bool clobbers_result(const access *used) {
    const buffer *which = used->buffer;
    return !used->is_stray && !used->read.count && !which->excused && !which->results.copier.step &&
           shared_size(used->written, which->results.unused);
}

static void report_swap(exam *of, actor by, buffer *source, const char *source_state,
                        buffer *target, actor filler, const char *fix) {
    add_finding(
        of,
        (claim){"swapped-buffers", by,
                phrase(of, "%s reads %s, %s, and overwrites %s, which %s had just %s.", who(of, by),
                       buffer_title(of, source), source_state, buffer_title(of, target),
                       who(of, filler), filler.kind == RECORD_LAUNCH ? "written" : "uploaded"),
                "Its source and destination look exchanged.", fix, .is_guess = of->saw_too_little,
                .buffer = source, .bytes = source->history[USE_READ]});
    excuse(source);
    excuse(target);
}

void expect_swapped_sizes(const operation *launch) {
    for (size_t i = 0; i < launch->access_count; i++) {
        const access *source = &launch->accesses[i];
        for (size_t k = 0; k < launch->access_count && !source->written.count &&
                           source->read.count && is_blank(source->buffer);
             k++) {
            buffer *to = launch->accesses[k].buffer;
            if (clobbers_upload(&launch->accesses[k]) && to->bytes != source->buffer->bytes)
                (to->bytes < source->buffer->bytes ? to : source->buffer)->is_too_small = true;
        }
    }
}

static void check_launch(exam *of, const operation *launch, const access *source) {
    buffer *from = source->buffer;
    if (is_blank(from) && from->blank_read.step) {
        add_finding(
            of,
            (claim){"swapped-copy", from->blank_read,
                    phrase(of,
                           "%s reads %s before anything has written it, and %s then does the same.",
                           who(of, from->blank_read), buffer_title(of, from), who(of, launch->by)),
                    "It looks like an upload that goes the wrong way.",
                    "exchange the pointers, so that the device's comes first, and use "
                    "cudaMemcpyHostToDevice.",
                    .is_guess = of->saw_too_little, .buffer = from, .bytes = source->read});
        excuse(from);
    }
    for (size_t i = 0; i < launch->access_count && !source->written.count; i++) {
        buffer *to = launch->accesses[i].buffer;
        bool held_upload = clobbers_upload(&launch->accesses[i]);
        if (!held_upload && !clobbers_result(&launch->accesses[i]))
            continue;
        const word *first = argument_into(launch->record, from);
        const word *second = argument_into(launch->record, to);
        if (is_blank(from)) {
            add_spans(&from->history[USE_READ], source->read);
            report_swap(of, launch->by, from, "which nothing has written", to,
                        held_upload ? to->upload : to->results.by,
                        first && second ? phrase(of, "exchange %s and %s.",
                                                 argument_title(of, launch->by.kernel, first),
                                                 argument_title(of, launch->by.kernel, second))
                                        : "exchange them.");
            /* Nothing will read this output, so a hole in it would go unreported. */
            settle_coverage(of, to, true);
        } else if (held_upload && is_pristine(from) &&
                   from->bytes >= to->bytes / MOST_PIXEL_BYTES) {
            of->has_clobberer = true;
            to->clobberer = launch->by;
            to->clobberer_source = from->address;
        }
    }
}

/* What a read-back would have filled holds nothing that CUDA has seen. */
static bool copies_real_data(const exam *of, const record *copy) {
    const buffer *from = buffer_at(of, copy->from);
    return from && (from->upload.kind == RECORD_COPY || from->history[USE_WRITTEN].count);
}

static void follow_transfer(const exam *of, const operation *next, const access *used) {
    buffer *which = used->buffer;
    if (used->read.count && is_blank(which) && !which->blank_read.step)
        which->blank_read = next->by;
    /* Only the first copy from this place counts: a later one may be a loop's upload of a frame. */
    if (next->by.kind == RECORD_COPY && next->by.site != which->upload.site &&
        !which->history[USE_TAKEN].count && !copies_real_data(of, next->record) &&
        2 * shared_size(used->written, which->results.unused) > size_of(which->results.unused))
        which->wiper = next->by;
}

void check_swaps(exam *of, const operation *next) {
    for (size_t i = 0; i < next->access_count; i++) {
        const access *used = &next->accesses[i];
        if (used->is_stray)
            continue;
        if (used->read.count || next->by.kind == RECORD_LAUNCH)
            used->buffer->wiper = (actor){0};
        if (used->read.count)
            used->buffer->clobberer = (actor){0};
        if (next->by.kind != RECORD_LAUNCH)
            follow_transfer(of, next, used);
        else if (used->read.count && !next->record->graph)
            check_launch(of, next, used);
    }
}

void settle_swaps(exam *of, buffer *which) {
    /* The host may have looked at work done in place, and then restored the input. */
    bool may_be_reset = is_host_visible(which) && which->history[USE_READ].count;
    if (which->wiper.step && !which->excused) {
        add_finding(
            of, (claim){"swapped-copy", which->wiper,
                        phrase(of, "%s overwrites the result of %s in %s, and nothing uses either.",
                               who(of, which->wiper), who(of, which->results.by),
                               buffer_title(of, which)),
                        "It looks like a read-back that goes the wrong way.",
                        "exchange the pointers: the destination comes first, and then the source.",
                        .is_guess = of->saw_too_little || may_be_reset, .buffer = which,
                        .bytes = which->history[USE_WRITTEN]});
        excuse(which);
    }
    /* Either buffer of the pair may be the first to go. */
    for (size_t i = 0; i < of->buffer_count && of->has_clobberer; i++) {
        buffer *target = of->buffers[i];
        buffer *source = target->clobberer.step ? buffer_at(of, target->clobberer_source) : NULL;
        if (!source || (source != which && target != which) || !is_pristine(source) ||
            target->excused)
            continue;
        bool is_taken = source->history[USE_TAKEN].count;
        bool is_empty = source->upload.kind != RECORD_COPY;
        /* Where the host can read the target, its not being copied proves nothing. */
        if (is_host_visible(target) ? is_taken && is_empty : is_taken || is_empty) {
            report_swap(of, target->clobberer, source,
                        is_taken ? "which is then read back unchanged"
                                 : "which holds no upload or result",
                        target, target->upload, "exchange them.");
            settle_coverage(of, target, true);
        }
    }
}
