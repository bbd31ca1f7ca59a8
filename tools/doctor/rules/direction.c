/* swapped-copy, where a copy's pointers contradict its stated direction. */
#include "doctor/rules/rules.h"

static const char *const direction_names[] = {"cudaMemcpyDefault", "cudaMemcpyHostToHost",
                                              "cudaMemcpyHostToDevice", "cudaMemcpyDeviceToHost",
                                              "cudaMemcpyDeviceToDevice"};

/* Pinned and managed memory pass for either side. */
static bool can_be(const buffer *which, bool on_device) {
    return which ? on_device || is_host_visible(which) : !on_device;
}

bool check_direction(exam *of, const record *copy, actor by) {
    uint64_t said = copy->direction;
    if (said == SAID_NOTHING || said > SAID_DEVICE_TO_DEVICE || !copy->from || !copy->to ||
        site_named(of, copy->site).library)
        return false;
    buffer *from = buffer_at(of, copy->from);
    buffer *to = buffer_at(of, copy->to);
    bool from_device = said >= SAID_DEVICE_TO_HOST;
    bool to_device = said == SAID_HOST_TO_DEVICE || said == SAID_DEVICE_TO_DEVICE;
    if ((!from && !to) || (can_be(from, from_device) && can_be(to, to_device)))
        return false;

    bool reversed = can_be(to, from_device) && can_be(from, to_device);
    bool failed = copy->kind == RECORD_FAILURE;
    bool wipes = to && to->results.unused.count;
    const char *outcome = failed  ? "It failed, so nothing was copied."
                          : wipes ? phrase(of, "It succeeded, and overwrote the result of %s.",
                                           who(of, to->results.by))
                                  : "It succeeded here, but CUDA leaves that undefined.";
    /* Data that are ready to move show which of the two is wrong. */
    bool flows_right = !wipes && (from ? from->defined.count > 0 : !to->defined.count);
    const char *fix = "name the direction that the pointers have, or use cudaMemcpyDefault.";
    if (reversed && !flows_right)
        fix = "exchange the pointers: the destination comes first, and then the source.";
    by.kind = RECORD_COPY;
    add_finding(
        of, (claim){"swapped-copy", by,
                    phrase(of, "%s says %s, but its source is %s and its destination is %s.",
                           who(of, by), direction_names[said], memory_kind(from), memory_kind(to)),
                    outcome, fix, .is_guess = !failed && !wipes && !reversed,
                    .buffer = wipes ? to : NULL, .bytes = wipes ? to->results.unused : (spans){0}});
    if (failed || reversed) {
        excuse(from);
        excuse(to);
    }
    return true;
}
