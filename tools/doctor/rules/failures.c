/* launch-failed and call-failed. Whether a program looks at a status cannot be seen. But one that
 * asks for the error, or soon succeeds at the same thing, has dealt with it. */
#include <inttypes.h>
#include <stdlib.h>
#include <string.h>

#include "doctor/rules/rules.h"

enum {
    MOST_FAILURES = 200,
    MOST_THREADS = 1024,
    MOST_BLOCK_Z = 64,
    MOST_GRID_Y = 65535,
    PLAIN_SHARED_BYTES = 48 * 1024
};

/* CUDA's own numbers. */
enum {
    INVALID_VALUE = 1,
    OUT_OF_MEMORY = 2,
    SHUTTING_DOWN = 4,
    INVALID_SYMBOL = 13,
    NO_KERNEL_IMAGE = 209,
    NEWER_PTX = 222,
    OUT_OF_RESOURCES = 701
};

typedef struct failed_call {
    actor by;
    uint64_t status;
    char *message, *detail, *fix;
    bool is_launch, is_allocation, checked, retried;
} failed_call;

struct failed_calls {
    failed_call items[MOST_FAILURES];
    size_t count;
    actor fault;
};

static const char *status_title(exam *of, uint64_t status) {
    static const struct {
        uint64_t status;
        const char *meaning;
    } known[] = {{INVALID_VALUE, "an invalid value"},
                 {OUT_OF_MEMORY, "out of memory"},
                 {9, "an invalid configuration"},
                 {12, "an invalid pitch"},
                 {INVALID_SYMBOL, "an invalid symbol"},
                 {21, "an invalid copy direction"},
                 {98, "an invalid kernel"},
                 {101, "no such GPU"},
                 {NO_KERNEL_IMAGE, "no code for this GPU"},
                 {NEWER_PTX, "PTX too new for the driver"},
                 {400, "an invalid handle"},
                 {700, "an illegal address"},
                 {OUT_OF_RESOURCES, "too many resources"},
                 {702, "a time-out"},
                 {710, "a failed assertion"},
                 {714, "a stack overflow"},
                 {715, "an illegal instruction"},
                 {716, "a misaligned address"},
                 {719, "a fault in a kernel"},
                 {900, "not allowed in a graph capture"},
                 {901, "a spoilt graph capture"}};
    for (size_t i = 0; i < COUNT_OF(known); i++)
        if (known[i].status == status)
            return phrase(of, "CUDA error %" PRIu64 ", %s", status, known[i].meaning);
    return phrase(of, "CUDA error %" PRIu64, status);
}

static claim explain_architecture(exam *of, const record *failure) {
    const char *list = "";
    for (size_t i = 0; i < failure->built_for.count && i < 16; i++)
        list = phrase(of, "%s%ssm_%" PRIu64, list, i ? ", " : "", failure->built_for.items[i]);
    const char *built = *list ? phrase(of, "The program holds code for %s", list)
                              : "The program holds no code that fits";
    if (!failure->architecture)
        return (claim){.detail = phrase(of, "%s.", built), .fix = "compile with -arch=native."};
    return (claim){
        .detail = phrase(of, "%s, and the GPU is sm_%" PRIu64 ".", built, failure->architecture),
        .fix = phrase(of, "compile with -arch=sm_%" PRIu64 ".", failure->architecture)};
}

static claim explain_launch(exam *of, const record *failure) {
    extent grid = {failure->grid_x, failure->grid_y, failure->grid_z};
    extent block = {failure->block_x, failure->block_y, failure->block_z};
    uint64_t threads = block.x * block.y * block.z;
    if (failure->status == NO_KERNEL_IMAGE || failure->status == NEWER_PTX)
        return explain_architecture(of, failure);
    if (!(grid.x | grid.y | grid.z | block.x | block.y | block.z))
        return (claim){0};
    if (threads > MOST_THREADS)
        return (claim){
            .detail = phrase(of, "Its block of %s has %" PRIu64 " threads, and the limit is %d.",
                             dimensions(of, block), threads, MOST_THREADS),
            .fix =
                "use a smaller block, such as 16x16; in <<<grid, block>>> the grid comes first."};
    if (!grid.x || !grid.y || !grid.z || !threads)
        return (claim){
            .detail = phrase(
                of, "Its grid is %s and its block %s, and each dimension must be at least 1.",
                dimensions(of, grid), dimensions(of, block)),
            .fix =
                "round up, (size + block - 1) / block, and skip the launch if there is no work."};
    if (grid.y > MOST_GRID_Y || grid.z > MOST_GRID_Y || grid.x > INT32_MAX)
        return (claim){.detail = phrase(
                           of, "Its grid is %s, and the limit is %d along x and %d along y and z.",
                           dimensions(of, grid), INT32_MAX, MOST_GRID_Y),
                       .fix = "put the long dimension in x, or loop in the kernel."};
    if (block.z > MOST_BLOCK_Z)
        return (claim){.detail = phrase(of, "Its block is %s, and the limit along z is %d.",
                                        dimensions(of, block), MOST_BLOCK_Z)};
    if (failure->status == OUT_OF_RESOURCES)
        return (claim){.detail = phrase(of,
                                        "A block has 65536 registers, so its %" PRIu64
                                        " threads may use %" PRIu64 " each.",
                                        threads, 65536 / threads),
                       .fix = "use a smaller block, or __launch_bounds__."};
    if (failure->shared_bytes > PLAIN_SHARED_BYTES)
        return (claim){
            .detail = phrase(of,
                             "It asks for %" PRIu64
                             " bytes of shared memory, and the limit is %d unless it is raised.",
                             failure->shared_bytes, PLAIN_SHARED_BYTES),
            .fix = "use smaller tiles, or raise cudaFuncAttributeMaxDynamicSharedMemorySize as far "
                   "as the GPU allows."};
    return (claim){0};
}

static claim explain_side(exam *of, const record *failure, const char *side, uint64_t address,
                          uint64_t pitch) {
    const buffer *which = buffer_at(of, address);
    const buffer *gone = which ? NULL : freed_buffer_at(of, address);
    uint64_t needed = (failure->height - 1) * pitch + failure->width;
    if (failure->height > 1 && pitch < failure->width)
        return (claim){.detail = phrase(of, "Its %s's pitch is %" PRIu64 ", and a row has %s.",
                                        side, pitch, amount(of, failure->width, "byte")),
                       .fix = "give the pitch and the width in bytes."};
    if (which && needed > which->address + which->bytes - address)
        return (claim){
            .detail = phrase(of, "It needs %s of its %s, and %s has %s from there.",
                             amount(of, needed, "byte"), side, buffer_title(of, which),
                             number(of, which->address + which->bytes - address)),
            .fix =
                "use the same size, and that buffer's own pitch, here and where it is allocated."};
    if (gone)
        return (claim){.detail =
                           phrase(of, "Its %s was freed at %s.", side, place(of, gone->freer)),
                       .fix = "free it later."};
    return address ? (claim){0} : (claim){.detail = phrase(of, "Its %s is NULL.", side)};
}

static claim explain_call(exam *of, const record *failure) {
    if (failure->status == INVALID_SYMBOL)
        return (claim){.fix = "pass the __constant__ or __device__ variable itself, not its "
                              "address, its name in quotes, or a pointer from cudaMalloc."};
    if (failure->bytes)
        return (claim){.detail = phrase(of, "It asks for %s.", amount(of, failure->bytes, "byte")),
                       .fix = "check the size for overflow, and the call's status."};
    if (failure->address && !buffer_at(of, failure->address)) {
        const buffer *gone = freed_buffer_at(of, failure->address);
        return (claim){.detail =
                           gone ? phrase(of, "That memory was freed at %s.", place(of, gone->freer))
                                : "The pointer is not from CUDA."};
    }
    if (!failure->width)
        return (claim){0};
    claim cause = explain_side(of, failure, "destination", failure->to, failure->to_pitch);
    if (!cause.detail && strstr(failure->text, "Memcpy"))
        cause = explain_side(of, failure, "source", failure->from, failure->from_pitch);
    return cause;
}

static struct failed_calls *failures_of(exam *of) {
    if (!of->failures)
        of->failures = zeroed(1, sizeof *of->failures);
    return of->failures;
}

static void report_fault(exam *of, const char *detail) {
    actor by = failures_of(of)->fault;
    if (by.step)
        add_finding(of,
                    (claim){"launch-failed", by, phrase(of, "%s crashed on the GPU.", who(of, by)),
                            detail, .fix = "compute-sanitizer can name the instruction."});
}

void note_fault(exam *of, actor by) {
    failures_of(of)->fault = by;
}

/* With too little memory to work on, copies fail too. */
static bool follows_from_lack(const exam *of, const record *failure) {
    const buffer *from = buffer_at(of, failure->from);
    const buffer *to = buffer_at(of, failure->to);
    if ((from && from->is_too_small) || (to && to->is_too_small))
        return true;
    return of->lacks_memory && failure->status == INVALID_VALUE && !failure->kernel &&
           !failure->bytes;
}

void note_failure(exam *of, const record *failure, actor by) {
    struct failed_calls *all = failures_of(of);
    if (of->faulted) {
        report_fault(of,
                     phrase(of, "Later calls fail with %s.", status_title(of, failure->status)));
        return;
    }
    bool is_launch = strstr(failure->text, "Launch");
    bool is_allocation = strcasestr(failure->text, "alloc");
    bool is_consequence = follows_from_lack(of, failure);
    bool explained = !is_consequence && check_direction(of, failure, by);
    excuse(buffer_at(of, failure->from));
    excuse(buffer_at(of, failure->to));
    excuse_arguments(of, failure);
    /* Without its arguments, or for a copy of another kind, any buffer may have been meant. */
    if (is_launch ? !failure->words.count
                  : strstr(failure->text, "Mem") && !failure->width && !is_allocation)
        for (size_t i = 0; i < of->buffer_count; i++)
            excuse(of->buffers[i]);
    if (explained || is_consequence || failure->status == SHUTTING_DOWN ||
        site_named(of, failure->site).library || all->count == MOST_FAILURES)
        return;
    of->lacks_memory |= is_allocation;
    for (size_t i = 0; i < all->count; i++) {
        failed_call *known = &all->items[i];
        bool lacks_code = known->status == NO_KERNEL_IMAGE && failure->status == NO_KERNEL_IMAGE;
        if (lacks_code || (known->by.site == by.site && known->by.kernel == by.kernel))
            return;
    }
    claim cause = is_launch ? explain_launch(of, failure) : explain_call(of, failure);
    const char *status = status_title(of, failure->status);
    all->items[all->count++] = (failed_call){
        by,
        failure->status,
        by.kernel ? formatted("%s never ran: its launch failed with %s.", who(of, by), status)
                  : formatted("%s (%s) failed with %s.", failure->text, place(of, by), status),
        formatted("%s", cause.detail ? cause.detail : ""),
        formatted("%s", cause.fix   ? cause.fix
                        : is_launch ? "call cudaGetLastError after each launch."
                                    : "check each call's status."),
        is_launch,
        .is_allocation = is_allocation};
}

void note_check(exam *of, const record *check) {
    struct failed_calls *all = failures_of(of);
    if (all->count && all->items[all->count - 1].status == check->status)
        all->items[all->count - 1].checked = true;
}

void note_success(exam *of, actor by) {
    struct failed_calls *all = failures_of(of);
    for (size_t i = 0; i < all->count; i++) {
        failed_call *known = &all->items[i];
        bool same_place = strcmp(place(of, known->by), place(of, by)) == 0;
        if (by.kind == RECORD_LAUNCH)
            known->retried |= known->is_launch && known->checked;
        else
            known->retried |= known->is_allocation && (known->checked || same_place);
    }
}

void settle_failures(exam *of) {
    struct failed_calls *all = failures_of(of);
    report_fault(of, NULL);
    for (size_t i = 0; i < all->count; i++) {
        failed_call *next = &all->items[i];
        add_finding(of, (claim){next->is_launch ? "launch-failed" : "call-failed", next->by,
                                next->message, next->detail, next->retried ? NULL : next->fix,
                                .is_guess = next->retried || (next->checked && !next->is_launch)});
        free(next->message);
        free(next->detail);
        free(next->fix);
    }
    free(all);
    of->failures = NULL;
}
