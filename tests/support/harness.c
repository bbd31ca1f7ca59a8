#include "support/harness.h"

#include <float.h>
#include <math.h>
#include <sys/mman.h>
#include <unistd.h>

enum {
    POISON = 0xa5,
    GPU_MARGIN = 256 /* sentinel bytes on each side of a destination; keeps its alignment */
};

typedef struct backend {
    const char *path;
    int threads;
    wpx_context *context;
} backend;

/* Host memory between two unreadable pages, and a view that touches one of them. */
typedef struct guarded {
    uint8_t *pages;
    size_t bytes;
    wpx_image view;
    int guard_rows;
} guarded;

static size_t row_bytes(const wpx_image *image) {
    return (size_t)image->width * wpx_format_pixel_bytes(image->format);
}

static uint8_t *row_of(const wpx_image *image, int y) {
    return (uint8_t *)image->data + y * image->pitch;
}

static float float_sample(content kind) {
    static const float odd[] = {0.0f, -0.0f, 1e-42f, -1e-42f, FLT_MAX, -FLT_MAX, INFINITY, NAN};
    if (kind == CONTENT_GREATEST)
        return FLT_MAX;
    /* The infinite ones are rare, or they would cover the picture. */
    if (kind == CONTENT_EXTREMES)
        return odd[random_between(0, random_bits() % 500 ? 3 : COUNT(odd) - 1)];
    return (float)(int32_t)random_bits() / 3e6f;
}

void fill_image(const wpx_image *image, content kind) {
    wpx_type type = wpx_format_type(image->format);
    size_t size = (size_t)wpx_format_pixel_bytes(wpx_format_make(type, 1));
    for (int y = 0; y < image->height; y++) {
        uint8_t *row = row_of(image, y);
        for (size_t at = 0, end = row_bytes(image); at < end; at += size) {
            uint32_t bits = kind == CONTENT_GREATEST ? UINT32_MAX : random_bits();
            if (kind == CONTENT_EXTREMES)
                bits = 0 - (bits & 1);
            float real = type == WPX_TYPE_F32 ? float_sample(kind) : 0;
            memcpy(row + at, type == WPX_TYPE_F32 ? (void *)&real : (void *)&bits, size);
        }
    }
}

static bool both_nan(const uint8_t *a, const uint8_t *b) {
    float values[2];
    memcpy(&values[0], a, sizeof(float));
    memcpy(&values[1], b, sizeof(float));
    return isnan(values[0]) && isnan(values[1]);
}

void assert_same_pixels(const wpx_image *expected, const wpx_image *got, const char *what) {
    bool floats = wpx_format_type(expected->format) == WPX_TYPE_F32;
    for (int y = 0; y < expected->height; y++) {
        const uint8_t *a = row_of(expected, y);
        const uint8_t *b = row_of(got, y);
        if (memcmp(a, b, row_bytes(expected)) == 0)
            continue;
        for (size_t at = 0; at < row_bytes(expected); at++)
            if (a[at] != b[at] && !(floats && both_nan(a + at / 4 * 4, b + at / 4 * 4)))
                fail_msg("%s: byte %zu of row %d is %d, not %d", what, at, y, b[at], a[at]);
    }
}

void assert_same_anywhere(wpx_context *context, const wpx_image *expected, const wpx_image *got) {
    const wpx_image *images[] = {expected, got};
    wpx_image copies[2];
    for (int i = 0; i < 2; i++) {
        copies[i] = make_image(NULL, got->width, got->height, got->format, WPX_MEMORY_HOST);
        assert_ok(wpx_copy(context, images[i], &copies[i]));
    }
    assert_same_pixels(&copies[0], &copies[1], "images");
    wpx_image_free(&copies[0]);
    wpx_image_free(&copies[1]);
}

static placement random_placement(const test_case *test) {
    int row = test->width * wpx_format_pixel_bytes(test->format);
    int sample = wpx_format_pixel_bytes(test->format) / wpx_format_channels(test->format);
    switch (random_between(0, 4)) {
    case 0:
        return (placement){0, (16 - row % 16) % 16, 0};
    case 1:
        return (placement){0, 0, 0};
    case 2:
        return (placement){sample * random_between(0, 15), sample * random_between(0, 20),
                           random_between(-1, 1)};
    case 3:
        return (placement){sample * random_between(1, 15), 16 + (16 - row % 16) % 16, 0};
    default:
        return (placement){random_between(0, 31), random_between(0, 40), 0};
    }
}

void place_randomly(test_case *test) {
    test->src = random_placement(test);
    test->dst = random_placement(test);
}

static size_t round_up(size_t value, size_t multiple) {
    return (value + multiple - 1) / multiple * multiple;
}

static size_t span_of(const test_case *test, size_t pitch) {
    return (test->height - 1) * pitch + (size_t)test->width * wpx_format_pixel_bytes(test->format);
}

static guarded make_guarded(const test_case *test, placement place) {
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    size_t row = (size_t)test->width * wpx_format_pixel_bytes(test->format);
    size_t pitch = place.guard_rows ? round_up(row, page) + page : row + place.padding;
    size_t span = span_of(test, pitch);
    size_t usable = round_up(span + (place.guard_rows ? 0 : place.offset), page);
    size_t offset = place.offset % 2 ? usable - span : (size_t)place.offset;
    if (place.guard_rows)
        offset = place.guard_rows > 0 ? usable - span : 0;

    guarded buffer = {.bytes = usable + 2 * page, .guard_rows = place.guard_rows};
    buffer.pages = mmap(NULL, buffer.bytes, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    assert_true(buffer.pages != MAP_FAILED);
    size_t piece = place.guard_rows ? pitch - page : usable;
    for (size_t at = page; at < page + usable; at += piece + page) {
        assert_int_equal(mprotect(buffer.pages + at, piece, PROT_READ | PROT_WRITE), 0);
        memset(buffer.pages + at, POISON, piece);
    }
    assert_ok(wpx_image_wrap(&buffer.view, buffer.pages + page + offset, span, test->width,
                             test->height, (int64_t)pitch, test->format, WPX_MEMORY_AUTO));
    return buffer;
}

/* Poisons the rows again, after which all `bytes` must be poison. */
static void assert_only_rows_written(const wpx_image *view, const uint8_t *buffer, size_t bytes,
                                     const char *what) {
    for (int y = 0; y < view->height; y++)
        memset(row_of(view, y), POISON, row_bytes(view));
    for (size_t at = 0; at < bytes; at++)
        if (buffer[at] != POISON)
            fail_msg("%s: wrote outside the rows, %td bytes from the first", what,
                     buffer + at - (uint8_t *)view->data);
}

static void run_on(const test_case *test, const backend *on, const wpx_image *src,
                   const wpx_image *dst) {
    char kernel[64];
    assert_ok(test->run(on->context, src, dst, test->params));
    test->expected_kernel(test, on->path, kernel, sizeof kernel);
    if (strcmp(wpx_context_last_kernel(on->context), kernel) != 0)
        fail_msg("%s: ran %s, not %s", test->label, wpx_context_last_kernel(on->context), kernel);
}

static void check_on_cpu(const test_case *test, const backend *on, const wpx_image *src,
                         const wpx_image *expected, const char *what) {
    guarded dst = make_guarded(test, test->dst);
    run_on(test, on, src, &dst.view);
    assert_same_pixels(expected, &dst.view, what);
    size_t page = (size_t)sysconf(_SC_PAGESIZE);
    if (!dst.guard_rows)
        assert_only_rows_written(&dst.view, dst.pages + page, dst.bytes - 2 * page, what);
    munmap(dst.pages, dst.bytes);
}

static wpx_image view_in(const test_case *test, const wpx_image *buffer, size_t offset,
                         size_t pitch) {
    wpx_image view;
    assert_ok(wpx_image_wrap(&view, (uint8_t *)buffer->data + offset, buffer->width - offset,
                             test->width, test->height, (int64_t)pitch, test->format,
                             WPX_MEMORY_AUTO));
    return view;
}

static wpx_image make_bytes(wpx_context *context, size_t bytes, wpx_memory memory) {
    wpx_image buffer;
    assert_ok(wpx_image_alloc_pitched(context, &buffer, (int64_t)bytes, 1, (int64_t)bytes, WPX_U8C1,
                                      memory));
    return buffer;
}

/* The source's buffer ends with its last row, and nothing but its rows is ever written, so that
 * compute-sanitizer's memcheck and initcheck see any read outside them. */
static void check_on_gpu(const test_case *test, const backend *on, const wpx_image *host_src,
                         const wpx_image *expected, const char *what) {
    size_t src_pitch = row_bytes(expected) + test->src.padding;
    size_t dst_pitch = row_bytes(expected) + test->dst.padding;
    size_t dst_offset = GPU_MARGIN + test->dst.offset;
    size_t dst_bytes = dst_offset + span_of(test, dst_pitch) + GPU_MARGIN;
    wpx_image buffers[] = {
        make_bytes(on->context, test->src.offset + span_of(test, src_pitch), WPX_MEMORY_DEVICE),
        make_bytes(on->context, dst_bytes, WPX_MEMORY_DEVICE),
        make_bytes(NULL, dst_bytes, WPX_MEMORY_HOST)};
    wpx_image src = view_in(test, &buffers[0], test->src.offset, src_pitch);
    wpx_image dst = view_in(test, &buffers[1], dst_offset, dst_pitch);
    wpx_image got = view_in(test, &buffers[2], dst_offset, dst_pitch);

    memset(buffers[2].data, POISON, dst_bytes);
    assert_ok(wpx_copy(on->context, &buffers[2], &buffers[1]));
    assert_ok(wpx_copy(on->context, host_src, &src));
    run_on(test, on, &src, &dst);
    assert_ok(wpx_copy(on->context, &buffers[1], &buffers[2]));
    assert_same_pixels(expected, &got, what);
    assert_only_rows_written(&got, buffers[2].data, dst_bytes, what);
    for (int i = 0; i < COUNT(buffers); i++)
        assert_ok(wpx_image_free(&buffers[i]));
}

/* Asked here, not of the library, so that a library that overlooks SIMD fails. */
static const char *simd_path(void) {
#if defined(__x86_64__)
    return __builtin_cpu_supports("avx2") && __builtin_cpu_supports("fma") ? "avx2" : "reference";
#elif defined(__aarch64__)
    return "neon";
#else
    return "reference";
#endif
}

void check_case(const test_case *test) {
    static backend reference = {"reference", 0, NULL};
    static backend cpu[] = {{NULL, 1, NULL}, {NULL, 3, NULL}};
    static backend gpu[] = {
        {"cuda_tensor", 0, NULL}, {"cuda_fused", 0, NULL}, {"cuda_two_pass", 0, NULL}};
    bool on_gpu = suite_device() == WPX_DEVICE_CUDA;
    backend *backends = on_gpu ? gpu : cpu;
    int count = on_gpu ? COUNT(gpu) : COUNT(cpu);
    if (!reference.context) {
        reference.context = make_context(WPX_DEVICE_CPU, reference.path, reference.threads);
        cpu[0].path = cpu[1].path = simd_path();
        for (int i = 0; i < count; i++)
            backends[i].context =
                make_context(suite_device(), backends[i].path, backends[i].threads);
    }

    guarded src = make_guarded(test, test->src);
    wpx_image expected = make_image(NULL, test->width, test->height, test->format, WPX_MEMORY_HOST);
    fill_image(&src.view, test->content);
    run_on(test, &reference, &src.view, &expected);
    for (int i = 0; i < count; i++) {
        char what[400];
        snprintf(what, sizeof what, "%s, %dx%d %s, src at %d + %d, dst at %d + %d, %s",
                 backends[i].path, test->width, test->height, wpx_format_name(test->format),
                 test->src.offset, test->src.padding, test->dst.offset, test->dst.padding,
                 test->label);
        (on_gpu ? check_on_gpu : check_on_cpu)(test, &backends[i], &src.view, &expected, what);
    }
    wpx_image_free(&expected);
    munmap(src.pages, src.bytes);
}
