/* The steps that the page shows: the first few hundred that differ, and those at fault. */
#include <inttypes.h>
#include <string.h>

#include "doctor/rules/findings.h"

enum {
    SHOWN_STEPS = 400,
    LONGEST_LOOP = 32
};

static const char *end_title(exam *of, uint64_t address) {
    const buffer *which = buffer_at(of, address);
    return which     ? phrase(of, "buffer %" PRIu64, which->number)
           : address ? "the host"
                     : "elsewhere";
}

static const char *transfer_size(exam *of, const record *next) {
    const char *row = amount(of, next->width, "byte");
    return next->height > 1 ? phrase(of, "%s of %s", amount(of, next->height, "row"), row) : row;
}

static const char *launch_title(exam *of, const record *next) {
    launch_facts launch = {.grid = {next->grid_x, next->grid_y, next->grid_z},
                           .block = {next->block_x, next->block_y, next->block_z}};
    if (next->graph)
        return "a graph";
    return phrase(of, "%s, %s", kernel_title(of, next->kernel), geometry(of, &launch));
}

static const char *step_text(exam *of, const record *next) {
    switch (next->kind) {
    case RECORD_ALLOCATE:
        return phrase(of, "%s, %s of %s", end_title(of, next->address),
                      amount(of, next->bytes, "byte"), memory_kind(buffer_at(of, next->address)));
    case RECORD_FREE:
        return end_title(of, next->address);
    case RECORD_COPY:
        return phrase(of, "%s from %s to %s", transfer_size(of, next), end_title(of, next->from),
                      end_title(of, next->to));
    case RECORD_FILL:
        return phrase(of, "%s of %s", transfer_size(of, next), end_title(of, next->to));
    case RECORD_LAUNCH:
        return launch_title(of, next);
    case RECORD_FAILURE:
        return phrase(of, "%s, error %" PRIu64, next->text, next->status);
    default:
        return next->event ? "for an event" : next->stream ? "for a stream" : "for the device";
    }
}

static step_kind step_kind_of(record_kind kind) {
    return kind == RECORD_ALLOCATE  ? STEP_ALLOCATE
           : kind == RECORD_FREE    ? STEP_FREE
           : kind == RECORD_COPY    ? STEP_COPY
           : kind == RECORD_FILL    ? STEP_FILL
           : kind == RECORD_LAUNCH  ? STEP_LAUNCH
           : kind == RECORD_FAILURE ? STEP_FAILURE
                                    : STEP_WAIT;
}

/* A step from the same place and with the same text as a recent one is another turn of a loop. */
static step *earlier_turn(const diagnosis *found, step_kind kind, int32_t stream, const char *text,
                          const char *site) {
    for (size_t age = 1; age <= LONGEST_LOOP && age <= found->step_count; age++) {
        step *known = &found->steps[found->step_count - age];
        if (known->kind == kind && known->stream == stream && strcmp(known->text, text) == 0 &&
            strcmp(known->site, site) == 0 && (*site || age == 1 || known[1].times > 1))
            return known;
    }
    return NULL;
}

uint64_t add_step(exam *of, const record *next, int32_t stream) {
    diagnosis *found = of->found;
    if (of->step >= SHOWN_STEPS)
        return ++of->step;
    step_kind kind = step_kind_of(next->kind);
    const char *text = step_text(of, next);
    const char *site = site_named(of, next->site).text;
    step *known = earlier_turn(found, kind, stream, text, site);
    if (known) {
        known->times += next->times;
        return known->number;
    }
    APPEND(found->steps, found->step_count) =
        (step){++of->step, kind, stream, next->times, formatted("%s", text), formatted("%s", site)};
    return of->step;
}

void show_step(exam *of, actor by) {
    diagnosis *found = of->found;
    size_t at = found->step_count;
    while (at && found->steps[at - 1].number > by.step)
        at--;
    if (!by.step || (at && found->steps[at - 1].number == by.step))
        return;
    found->steps = with_room(found->steps, found->step_count, sizeof(step));
    memmove(found->steps + at + 1, found->steps + at, (found->step_count++ - at) * sizeof(step));
    found->steps[at] = (step){by.step,
                              step_kind_of(by.kind),
                              by.stream,
                              1,
                              formatted("%s", kernel_title(of, by.kernel)),
                              formatted("%s", site_named(of, by.site).text)};
}
