/* Chains: pointwise steps beside a copy, the steps that join a blur, halves, and lists. */
#include <stdio.h>

#include "gpu.h"

enum {
    MOST_STEPS = 4,
    PHOTOS = 64
};

typedef struct steps {
    const char *name;
    wpx_step each[MOST_STEPS]; /* up to the first without an operation */
} steps;

#define STEP(name, ...)                                                                            \
    ((wpx_step){wpx_operation_named(#name),                                                        \
                .params = &(wpx_##name##_params){WPX_PARAMS_INIT(name), __VA_ARGS__}})
#define BLUR(taps) STEP(blur, .size = (taps), .sigma = (taps) / 4.0)
#define SCALE(...) STEP(convert, .scale = WPX_GIVEN(0.75), .offset = 3, __VA_ARGS__)
#define SCALE_TO(result) SCALE(.type = WPX_TYPE_##result)
#define SCALE_TO_PLANES(result) SCALE(.type = WPX_TYPE_##result, .layout = WPX_LAYOUT_PLANAR)
#define REORDER(letters) STEP(reorder, .to = (letters))

/* Some steps, ready to be timed on images of one format. */
typedef struct job {
    const wpx_step *steps;
    int count;
    wpx_chain *chain;
    wpx_format formats[MOST_STEPS + 1]; /* before each step, and after the last */
} job;

/* For the results between separate calls. */
static wpx_image spares[2];

static job make_job(const wpx_step *each, int most, wpx_format format) {
    job made = {each, .formats = {format}};
    wpx_image shape = {.width = BENCH_WIDTH, .height = BENCH_HEIGHT, .format = format};
    bench_ok(wpx_chain_create(&made.chain));
    while (made.count < most && each[made.count].operation) {
        wpx_image result;
        bench_ok(wpx_chain_add(made.chain, &each[made.count]));
        bench_ok(wpx_chain_result(made.chain, &shape, &result));
        made.formats[++made.count] = result.format;
    }
    return made;
}

static int64_t frame_bytes(wpx_format format) {
    return (int64_t)BENCH_WIDTH * BENCH_HEIGHT * wpx_format_pixel_bytes(format);
}

static int planes_of(wpx_format format) {
    return wpx_format_layout(format) == WPX_LAYOUT_PLANAR ? wpx_format_channels(format) : 1;
}

/* A packed image at the start of the buffer behind `view`. */
static wpx_image laid_over(const wpx_image *view, wpx_format format, int width, int height) {
    wpx_image laid;
    int64_t pitch = (int64_t)width * wpx_format_pixel_bytes(format) / planes_of(format);
    bench_ok(wpx_image_wrap(&laid, view->data, view->bytes, width, height, pitch, format,
                            WPX_MEMORY_DEVICE));
    return laid;
}

static wpx_image frame_over(const wpx_image *view, wpx_format format) {
    return laid_over(view, format, BENCH_WIDTH, BENCH_HEIGHT);
}

static bool as_chain(const wpx_image *src, const wpx_image *dst, const void *argument) {
    const job *work = argument;
    wpx_image from = frame_over(src, work->formats[0]);
    wpx_image to = frame_over(dst, work->formats[work->count]);
    return bench_ok(wpx_chain_run(bench_context(), work->chain, &from, &to));
}

static bool as_calls(const wpx_image *src, const wpx_image *dst, const void *argument) {
    const job *work = argument;
    wpx_image from = frame_over(src, work->formats[0]);
    for (int i = 0; i < work->count; i++) {
        wpx_image to = frame_over(i + 1 < work->count ? &spares[i % 2] : dst, work->formats[i + 1]);
        bench_ok(wpx_step_run(bench_context(), &work->steps[i], &from, &to));
        from = to;
    }
    return true;
}

/* Reads and writes as many bytes in all as the chain does. */
static bool as_copy(const wpx_image *src, const wpx_image *dst, const void *argument) {
    const job *work = argument;
    int64_t bytes = (frame_bytes(work->formats[0]) + frame_bytes(work->formats[work->count])) / 2;
    bench_check(cudaMemcpyAsync(dst->data, src->data, (size_t)bytes, cudaMemcpyDeviceToDevice,
                                wpx_context_stream(bench_context())));
    return true;
}

/* Random bits serve as any type, and refilling the frames would take longer than the timing. */
static double time_job(bench_call call, const job *work) {
    return bench_time(WPX_U8C3, call, work);
}

/* Ends a row with what the chain ran, and destroys the chain. */
static void end_row(job *work) {
    for (const char *next = wpx_chain_describe(work->chain); *next; next++)
        putchar(*next == '\n' ? ';' : *next);
    puts(" |");
    wpx_chain_destroy(work->chain);
}

static void pointwise_row(wpx_format format, const steps *run) {
    job work = make_job(run->each, MOST_STEPS, format);
    double copy = time_job(as_copy, &work);
    double chain = time_job(as_chain, &work);
    printf("| %s | %s | %s | %.1f | %.1f | %.2f | ", run->name, wpx_format_name(format),
           wpx_format_name(work.formats[work.count]), copy, chain, chain / copy);
    end_row(&work);
}

static void pointwise_table(void) {
    const steps runs[] = {
        {"convert, convert", {SCALE_TO(F32), SCALE_TO(U8)}},
        {"reorder, convert", {REORDER("bgr"), SCALE_TO(U8)}},
        {"reorder, convert", {REORDER("bgr"), SCALE_TO_PLANES(F16)}},
        {"reorder, convert", {REORDER("bgr"), SCALE_TO(F32)}},
    };
    const steps weighing = {
        "premultiply, reorder, convert",
        {STEP(premultiply, .type = WPX_TYPE_F32), REORDER("bgr"), SCALE_TO(U8)}};
    static const wpx_format formats[] = {WPX_U8C3, WPX_F16C3, WPX_F32C3};
    puts("\n| pointwise steps | from | to | copy, us | chain, us | chain / copy | kernels |\n"
         "|---|---|---|---|---|---|---|");
    pointwise_row(WPX_U8C4, &weighing);
    for (int f = 0; f < COUNT(formats); f++)
        for (int i = 0; i < COUNT(runs); i++)
            pointwise_row(formats[f], &runs[i]);
}

static double time_first_step(const wpx_step *step, wpx_format format) {
    job work = make_job(step, 1, format);
    double time = time_job(as_chain, &work);
    wpx_chain_destroy(work.chain);
    return time;
}

static void blur_rows(int taps) {
    const steps runs[] = {
        {"reorder", {BLUR(taps), REORDER("bgr")}},
        {"convert", {BLUR(taps), SCALE_TO(U8)}},
        {"reorder, convert", {BLUR(taps), REORDER("bgr"), SCALE_TO(U8)}},
        {"reorder, convert to f16 planes", {BLUR(taps), REORDER("bgr"), SCALE_TO_PLANES(F16)}},
        {"reorder, convert to f32", {BLUR(taps), REORDER("bgr"), SCALE_TO(F32)}},
    };
    double alone = time_first_step(runs->each, WPX_U8C3);
    for (int i = 0; i < COUNT(runs); i++) {
        job work = make_job(runs[i].each, MOST_STEPS, WPX_U8C3);
        double calls = time_job(as_calls, &work);
        double chain = time_job(as_chain, &work);
        printf("| blur %d, %s | %.1f | %.1f | %.2f | %.2f | ", taps, runs[i].name, alone, chain,
               chain / alone, chain / calls);
        end_row(&work);
    }
}

static void halves_row(int taps) {
    const wpx_step blur = BLUR(taps);
    double floats = time_first_step(&blur, wpx_format_with_layout(WPX_F32C3, WPX_LAYOUT_PLANAR));
    job work = make_job(&blur, 1, wpx_format_with_layout(WPX_F16C3, WPX_LAYOUT_PLANAR));
    double halves = time_job(as_chain, &work);
    printf("| blur %d | %.1f | %.1f | %.2f | ", taps, floats, halves, halves / floats);
    end_row(&work);
}

/* Photos of 64 sizes around 400x300, one after another in the buffer behind `view`. */
static void lay_photos(const wpx_image *view, wpx_format format, wpx_image photos[PHOTOS]) {
    wpx_image rest = *view;
    for (int i = 0; i < PHOTOS; i++) {
        photos[i] = laid_over(&rest, format, 337 + 2 * i, 331 - i);
        int64_t bytes = photos[i].pitch * photos[i].height * planes_of(format);
        bytes += -bytes & 255;
        rest.data = (uint8_t *)rest.data + bytes;
        rest.bytes -= (uint64_t)bytes;
    }
}

typedef struct list_job {
    job work;
    wpx_plan *plans[PHOTOS]; /* one for each photo, or NULL to run the list */
} list_job;

static bool on_photos(const wpx_image *src, const wpx_image *dst, const void *argument) {
    const list_job *list = argument;
    wpx_image from[PHOTOS];
    wpx_image to[PHOTOS];
    lay_photos(src, list->work.formats[0], from);
    lay_photos(dst, list->work.formats[list->work.count], to);
    if (!list->plans[0])
        return bench_ok(wpx_chain_run_list(bench_context(), list->work.chain, from, to, PHOTOS));
    for (int i = 0; i < PHOTOS; i++)
        bench_ok(wpx_plan_run(bench_context(), list->plans[i], &from[i], &to[i]));
    return true;
}

static void list_row(const steps *run) {
    list_job list = {make_job(run->each, MOST_STEPS, WPX_U8C3), {NULL}};
    double together = bench_time(WPX_U8C3, on_photos, &list);
    wpx_image from[PHOTOS];
    wpx_image to[PHOTOS];
    lay_photos(&spares[0], WPX_U8C3, from);
    lay_photos(&spares[1], list.work.formats[list.work.count], to);
    for (int i = 0; i < PHOTOS; i++)
        bench_ok(
            wpx_chain_plan(bench_context(), list.work.chain, &from[i], &to[i], 1, &list.plans[i]));
    double apart = bench_time(WPX_U8C3, on_photos, &list);
    for (int i = 0; i < PHOTOS; i++)
        wpx_plan_destroy(list.plans[i]);
    printf("| %s | %.1f | %.1f | %.2f | ", run->name, apart, together, together / apart);
    end_row(&list.work);
}

static void list_table(void) {
    if (BENCH_WIDTH * BENCH_HEIGHT < PHOTOS * 400 * 300 * 2 / 3) {
        puts("\nLists are left out: they need a frame size of 5.2 megapixels or more");
        return;
    }
    const steps runs[] = {
        {"convert to f16 planes", {SCALE_TO_PLANES(F16)}},
        {"blur 5, convert", {BLUR(5), SCALE_TO(U8)}},
        {"blur 5, convert to f16 planes", {BLUR(5), SCALE_TO_PLANES(F16)}},
    };
    puts("\n| 64 photos of about 400x300 u8x3 | a plan for each, us | list, us | list / each | "
         "kernels |\n|---|---|---|---|---|");
    for (int i = 0; i < COUNT(runs); i++)
        list_row(&runs[i]);
}

void bench_chains(void) {
    static const int taps[] = {5, 15, 31};
    for (int i = 0; i < COUNT(spares); i++)
        bench_ok(wpx_image_alloc(bench_context(), &spares[i], BENCH_WIDTH, BENCH_HEIGHT, WPX_F32C3,
                                 WPX_MEMORY_DEVICE));
    pointwise_table();
    puts("\n| from u8x3 | blur alone, us | chain, us | chain / blur | chain / separate calls | "
         "kernels |\n|---|---|---|---|---|---|");
    for (int i = 0; i < COUNT(taps); i++)
        blur_rows(taps[i]);
    puts("\n| 3 planes | f32, us | f16, us | f16 / f32 | kernels |\n|---|---|---|---|---|");
    for (int i = 0; i < COUNT(taps); i++)
        halves_row(taps[i]);
    list_table();
    for (int i = 0; i < COUNT(spares); i++)
        bench_ok(wpx_image_free(&spares[i]));
}
