/* to_tensor gives the bytes of a crop, a resize, a flip and the arithmetic, done one by one. */
#include <math.h>

#include "pixel/yuv.h"
#include "support/random_resize.h"

enum {
    MOST_IMAGES = 150
};

static wpx_context *reference;
static wpx_context *back_ends[2];

static void make_contexts(void) {
    if (reference)
        return;
    reference = make_context(WPX_DEVICE_CPU, "reference", 0);
    back_ends[0] = make_context(suite_device(), NULL, 2);
    back_ends[1] =
        make_context(suite_device(), suite_device() == WPX_DEVICE_CUDA ? "cuda" : "avx2", 1);
}

/* A call, with its sources on the host. */
typedef struct job {
    int count;
    int images; /* of the result */
    scattered sources[MOST_IMAGES];
    wpx_resize_params resize;
    wpx_to_tensor_params tensor;
    wpx_image shape;
    bool has_boxes;
    float boxes[MOST_IMAGES][4];
    uint8_t flips[MOST_IMAGES];
    wpx_image expected;
} job;

static wpx_image image_of(const wpx_image *batch, int64_t index) {
    wpx_image image = *batch;
    image.data = sample_address(batch, index, 0, 0, 0);
    image.bytes -= (uint64_t)((uint8_t *)image.data - (uint8_t *)batch->data);
    image.batch_count = image.batch_stride = 0;
    image.allocation = NULL;
    return image;
}

static wpx_image source_of(const job *self, int index) {
    int item = 0;
    for (; item + 1 < self->count && index >= images_in(&self->sources[item].view); item++)
        index -= (int)images_in(&self->sources[item].view);
    return image_of(&self->sources[item].view, index % images_in(&self->sources[item].view));
}

static void normalise(const job *self, const wpx_image *resized, bool flips,
                      const wpx_image *result) {
    const wpx_to_tensor_params *params = &self->tensor;
    wpx_type type = wpx_format_type(resized->format);
    wpx_type result_type = wpx_format_type(result->format);
    float divisor = params->divisor != 0 ? (float)params->divisor : wpx_white(type);
    for (int c = 0; c < wpx_format_channels(result->format); c++) {
        for (int i = 0; i < result->width * result->height; i++) {
            int x = i % result->width;
            int y = i / result->width;
            float value = (float)sample_value(resized, 0, flips ? result->width - 1 - x : x, y,
                                              params->swap_rb && c % 2 == 0 ? 2 - c : c);
            if (!wpx_is_integer(result_type)) {
                value =
                    params->like == WPX_LIKE_TORCHVISION ? value * (1 / divisor) : value / divisor;
                value = (value - (float)params->mean[c]) /
                        (params->std[c] != 0 ? (float)params->std[c] : 1);
            }
            wpx_store_sample(sample_address(result, 0, x, y, c), 0, result_type, value);
        }
    }
}

static void make_expected(job *self) {
    assert_ok(wpx_image_alloc_like(NULL, &self->expected, &self->shape, WPX_MEMORY_HOST));
    for (int i = 0; i < self->images; i++) {
        wpx_image src = source_of(self, i);
        src.order = self->tensor.swap_rb && !src.order ? WPX_ORDER_BGR : src.order;
        long box[4];
        for (int k = 0; k < 4; k++)
            box[k] = lrintf(self->boxes[i][k]);
        if (self->has_boxes)
            assert_ok(wpx_image_crop(&src, &src, box[0], box[1], box[2] - box[0], box[3] - box[1]));
        wpx_image resized =
            make_image(NULL, self->shape.width, self->shape.height, src.format, WPX_MEMORY_HOST);
        wpx_image result = image_of(&self->expected, i);
        assert_ok(wpx_resize(reference, &src, &resized, &self->resize));
        normalise(self, &resized, self->flips[i], &result);
        wpx_image_free(&resized);
    }
}

static void draw_parameters(job *self) {
    const wpx_image *first = &self->sources->view;
    int channels = wpx_format_channels(first->format);
    do {
        self->resize = draw_resize(first);
        self->resize.filter = self->resize.filter ? self->resize.filter : WPX_FILTER_BILINEAR;
        self->tensor = as_tensor_params(&self->resize);
        self->tensor.type = (wpx_type)random_between(0, WPX_TYPE_BF16);
        self->tensor.layout = (wpx_layout)random_between(0, 2);
        self->tensor.swap_rb = random_bits() % 3 == 0;
        self->tensor.divisor = random_bits() % 5 ? 0 : 127.5;
        for (int c = 0, is_given = random_between(0, 1); is_given && c < channels; c++) {
            self->tensor.mean[c] = 0.485 - 0.03 * c;
            self->tensor.std[c] = 0.229 + 0.01 * c;
        }
    } while (self->resize.fit == WPX_FIT_INSIDE ||
             wpx_step_result(&(wpx_step){wpx_operation_named("to_tensor"), .params = &self->tensor},
                             first, &self->shape) != WPX_OK);
    self->shape.batch_count = self->images;
    self->has_boxes |= random_bits() % 2;
    for (int i = 0, flips = random_between(0, 1); i < self->images; i++) {
        wpx_image src = source_of(self, i);
        double box[4];
        draw_box(&src, 1, box);
        for (int k = 0; k < 4; k++)
            self->boxes[i][k] = (float)box[k] + (float)random_between(-4, 4) / 10;
        self->flips[i] = (uint8_t)(flips * random_between(0, 2));
    }
}

static job *draw_job(int count, int most_size, bool is_u8) {
    make_contexts();
    job *self = calloc(1, sizeof *self);
    assert_non_null(self);
    wpx_image shape = {.format = any_format()};
    while (is_u8 && wpx_format_type(shape.format) != WPX_TYPE_U8)
        shape.format = any_format();
    if (wpx_format_channels(shape.format) % 2 == 0 && random_bits() % 3 == 0)
        shape.alpha = WPX_ALPHA_STRAIGHT;
    for (; self->count < count; self->count++) {
        shape.width = random_between(1, most_size);
        shape.height = random_between(1, most_size);
        shape.format = wpx_format_with_layout(shape.format, (wpx_layout)random_between(1, 2));
        shape.batch_count = count < 10 && random_bits() % 5 == 0 ? 2 : 0;
        self->sources[self->count] = make_scattered(&shape);
        fill_noise(&self->sources[self->count].view);
        self->images += (int)images_in(&shape);
    }
    if (self->images == 1 && random_bits() % 2) {
        self->images = 3;
        self->has_boxes = true;
    }
    draw_parameters(self);
    return self;
}

static void free_job(job *self) {
    for (int i = 0; i < self->count; i++)
        wpx_image_free(&self->sources[i].buffer);
    wpx_image_free(&self->expected);
    free(self);
}

/* A table on the host, or a copy of it where the context works. */
static wpx_image table_of(wpx_context *context, void *rows, int count, wpx_format format) {
    wpx_image table;
    int bytes = wpx_format_pixel_bytes(format);
    assert_ok(wpx_image_wrap(&table, rows, (uint64_t)count * bytes, 1, count, bytes, format,
                             WPX_MEMORY_HOST));
    if (!context)
        return table;
    wpx_image copy = make_image(context, 1, count, format, WPX_MEMORY_DEFAULT);
    assert_ok(wpx_copy(context, &table, &copy));
    return copy;
}

/* The corners of a stretched box are those of the tensor. Otherwise its middle is, to a pixel. */
static void check_placement(const job *self, int index, wpx_placement placement) {
    wpx_image src = source_of(self, index);
    const float whole[] = {0, 0, (float)src.width, (float)src.height};
    const float *box = self->has_boxes ? self->boxes[index] : whole;
    const double scales[] = {placement.scale_x, placement.scale_y};
    const double offsets[] = {placement.offset_x, placement.offset_y};
    const int size[] = {self->shape.width, self->shape.height};
    for (int axis = 0; axis < 2; axis++) {
        double begin = rintf(box[axis]) * scales[axis] + offsets[axis];
        double end = rintf(box[2 + axis]) * scales[axis] + offsets[axis];
        double slack = 1e-6 * (fabs(offsets[axis]) + fabs(end) + size[axis]);
        assert_int_equal(end < begin, axis == 0 && self->flips[index]);
        assert_true(fabs(begin + end - size[axis]) <= 1 + slack);
        if (self->resize.fit <= WPX_FIT_STRETCH)
            assert_true(fabs(fabs(end - begin) - size[axis]) <= slack);
    }
}

static void check_on(wpx_context *context, job *self, const wpx_yuv *frames) {
    scattered copies[MOST_IMAGES];
    wpx_image images[MOST_IMAGES] = {0};
    for (int i = 0; i < self->count; i++) {
        copies[i] = copy_scattered(context, &self->sources[i]);
        images[i] = copies[i].view;
    }
    wpx_context *tables_in = random_bits() % 2 ? context : NULL;
    wpx_placement placements[MOST_IMAGES] = {0};
    wpx_image tables[] = {
        table_of(tables_in, self->boxes, self->images, WPX_F32C4),
        table_of(random_bits() % 2 ? tables_in : NULL, self->flips, self->images, WPX_U8C1),
        table_of(random_bits() % 2 ? context : tables_in, placements, self->images, WPX_F32C4),
        table_of(NULL, placements, self->images, WPX_F32C4)};
    wpx_to_tensor_params params = self->tensor;
    params.boxes = self->has_boxes ? &tables[0] : NULL;
    params.flip = &tables[1];
    params.placements = &tables[2];
    scattered dst = make_scattered(&self->shape);
    scattered device_dst = copy_scattered(context, &dst);
    assert_ok(frames ? wpx_yuv_to_tensor(context, frames, self->count, &device_dst.view, &params)
                     : wpx_to_tensor(context, images, self->count, &device_dst.view, &params));
    char what[200];
    snprintf(what, sizeof what, "%s, from %s to %dx%d %s, fit %d, filter %d, like %d, boxes %d",
             wpx_context_last_kernel(context), wpx_format_name(images->format), params.width,
             params.height, wpx_format_name(self->shape.format), params.fit, params.filter,
             params.like, self->has_boxes);
    assert_ok(wpx_copy(context, &device_dst.buffer, &dst.buffer));
    assert_same_samples(&self->expected, &dst.view, what);
    assert_gaps_untouched(&dst, what);
    if (tables[2].data != placements)
        assert_ok(wpx_copy(context, &tables[2], &tables[3]));
    for (int i = 0; i < self->images; i++)
        check_placement(self, i, placements[i]);
    for (int i = 0; i < COUNT(tables); i++)
        wpx_image_free(&tables[i]);
    for (int i = 0; i < self->count; i++)
        wpx_image_free(&copies[i].buffer);
    wpx_image_free(&dst.buffer);
    wpx_image_free(&device_dst.buffer);
}

static void check(job *self) {
    make_expected(self);
    for (int i = 0; i < COUNT(back_ends); i++)
        check_on(back_ends[i], self, NULL);
    free_job(self);
}

TEST(lists_of_any_sizes) {
    for (int i = 0; i < repeats(400); i++)
        check(draw_job(random_between(1, 4), i % 10 ? 70 : 300, i % 3));
}

TEST(photos_that_take_many_tiles) {
    for (int i = 0; i < repeats(10); i++)
        check(draw_job(3, 900, true));
}

TEST(a_list_that_takes_several_launches) {
    for (int i = 0; i < repeats(3); i++)
        check(draw_job(MOST_IMAGES, 12, true));
}

/* Planes that lie apart. */
static wpx_yuv make_frame(wpx_context *context, wpx_yuv kind, const wpx_image *size) {
    bool is_packed = kind.kind == WPX_YUV_YUYV || kind.kind == WPX_YUV_UYVY;
    wpx_type type = kind.kind == WPX_YUV_P010 ? WPX_TYPE_U16 : WPX_TYPE_U8;
    int planes = is_packed ? 1 : kind.kind == WPX_YUV_I420 ? 3 : 2;
    for (int i = 0; i < planes; i++) {
        wpx_image shape = {.width = size->width / (i ? 2 : 1),
                           .height = size->height / (i ? 2 : 1),
                           .format = wpx_format_make(type, i == planes - 1 && planes < 3 ? 2 : 1),
                           .batch_count = size->batch_count};
        assert_ok(wpx_image_alloc_like(context, &kind.planes[i], &shape, WPX_MEMORY_DEFAULT));
    }
    return kind;
}

TEST(video_frames_equal_their_rgb) {
    make_contexts();
    for (int i = 0; i < repeats(150); i++) {
        job *self = calloc(1, sizeof *self);
        assert_non_null(self);
        wpx_context *context = back_ends[i % 4 == 3];
        wpx_yuv frames[30];
        bool is_deep = i % 5 == 2;
        for (int count = i == 1 ? COUNT(frames) : random_between(1, 3); self->count < count;
             self->count++) {
            wpx_yuv kind = {(wpx_yuv_kind)random_between(1, WPX_YUV_UYVY),
                            (wpx_yuv_matrix)random_between(1, 3),
                            (wpx_yuv_range)random_between(1, 2),
                            .chroma = (wpx_chroma)(random_bits() % 2 * random_between(1, 4))};
            while ((kind.kind == WPX_YUV_P010) != is_deep)
                kind.kind = (wpx_yuv_kind)random_between(1, WPX_YUV_UYVY);
            wpx_image shape = {.width = 2 * random_between(1, i % 10 == 5 ? 400 : 40),
                               .height = 2 * random_between(1, i % 10 == 5 ? 200 : 25),
                               .format = is_deep ? WPX_U16C3 : WPX_U8C3,
                               .order = WPX_ORDER_RGB,
                               .batch_count = random_bits() % 4 ? 0 : 2};
            wpx_yuv host = make_frame(NULL, kind, &shape);
            frames[self->count] = make_frame(context, kind, &shape);
            for (int k = 0; k < COUNT(host.planes) && host.planes[k].data; k++) {
                fill_noise(&host.planes[k]);
                assert_ok(wpx_copy(context, &host.planes[k], &frames[self->count].planes[k]));
            }
            self->sources[self->count] = make_scattered(&shape);
            assert_ok(wpx_yuv_to_rgb(reference, &host, &self->sources[self->count].view));
            self->images += (int)images_in(&shape);
            for (int k = 0; k < COUNT(host.planes); k++)
                wpx_image_free(&host.planes[k]);
        }
        draw_parameters(self);
        make_expected(self);
        check_on(context, self, frames);
        for (int k = 0; k < 3 * self->count; k++)
            wpx_image_free(&frames[k / 3].planes[k % 3]);
        free_job(self);
    }
}

#define TENSOR(...) (&(wpx_to_tensor_params){WPX_PARAMS_INIT(to_tensor), __VA_ARGS__})

static wpx_image make_batch(wpx_context *context, int count, wpx_format format) {
    wpx_image batch = {.width = 20, .height = 10, .format = format, .batch_count = count};
    assert_ok(wpx_image_alloc_like(context, &batch, &batch, WPX_MEMORY_DEFAULT));
    return batch;
}

TEST(a_bad_box_is_refused_or_on_a_gpu_gives_padding) {
    make_contexts();
    float boxes[][4] = {{0, 0, 40, 20},
                        {5, 5, 5, 9},
                        {9, 0, 2, 9},
                        {-1, 0, 9, 9},
                        {0, 0, 41, 9},
                        {0, 0, 9, NAN},
                        {-INFINITY, 0, INFINITY, 9},
                        {0, 3e9f, 9, 4e9f}};
    for (int i = 0; i < 3; i++) {
        wpx_context *context = back_ends[i == 2];
        wpx_image src = make_image(context, 40, 30, WPX_U8C3, WPX_MEMORY_DEFAULT);
        wpx_image dst = make_batch(context, COUNT(boxes), WPX_U8P3);
        wpx_image got = make_batch(NULL, COUNT(boxes), WPX_U8P3);
        wpx_image tables[] = {table_of(NULL, boxes, COUNT(boxes), WPX_F32C4),
                              table_of(context, boxes, COUNT(boxes), WPX_F32C4),
                              table_of(context, boxes, COUNT(boxes), WPX_F32C4)};
        assert_ok(wpx_fill(context, &src, &(double){9}, 1));
        wpx_to_tensor_params params =
            *TENSOR(.fit = WPX_FIT_LETTERBOX, .antialias = WPX_GIVEN(i % 2), .boxes = &tables[0]);
        assert_refused(wpx_to_tensor(context, &src, 1, &dst, &params), WPX_ERROR_BOUNDS,
                       "boxes[1] is 5, 5, 5, 9", "40x30");
        if (suite_device() == WPX_DEVICE_CUDA) {
            float placements[COUNT(boxes)][4];
            wpx_image placed = table_of(NULL, placements, COUNT(boxes), WPX_F32C4);
            params.boxes = &tables[1];
            params.placements = &placed;
            assert_refused(wpx_to_tensor(context, &src, 1, &dst, &params), WPX_ERROR_LOCATION,
                           "device memory too");
            params.placements = &tables[2];
            assert_ok(wpx_to_tensor(context, &src, 1, &dst, &params));
            assert_ok(wpx_copy(context, &dst, &got));
            assert_ok(wpx_copy(context, &tables[2], &placed));
            for (int k = 0; k < COUNT(boxes) * 600; k++)
                assert_int_equal(*sample_address(&got, k / 600, k % 20, k / 20 % 10, k / 200 % 3),
                                 k < 600 ? 9 : 114);
            for (int k = 0; k < COUNT(boxes) * 4; k++)
                assert_true(placements[k / 4][k % 4] == (k < 2 ? 0.5f : 0));
        }
        wpx_image *images[] = {&src, &dst, &got, &tables[1], &tables[2]};
        for (int k = 0; k < COUNT(images); k++)
            wpx_image_free(images[k]);
    }
}

TEST(refusals_name_the_item) {
    make_contexts();
    wpx_context *context = back_ends[0];
    wpx_image colour = make_image(context, 40, 30, WPX_U8C3, WPX_MEMORY_DEFAULT);
    wpx_image grey = make_image(context, 30, 30, WPX_U8C1, WPX_MEMORY_DEFAULT);
    wpx_image dst = make_batch(context, 2, WPX_F32P3);
    wpx_image bytes = make_batch(context, 2, WPX_U8C3);
    wpx_image list[] = {colour, colour, colour};
#define RUN(...) wpx_to_tensor(context, list, 2, &dst, TENSOR(__VA_ARGS__))
    assert_ok(wpx_to_tensor(context, list, 2, &dst, NULL));
    assert_refused(wpx_to_tensor(context, list, 3, &dst, NULL), WPX_ERROR_MISMATCH, "more images");
    assert_refused(wpx_to_tensor(context, list, 1, &dst, NULL), WPX_ERROR_MISMATCH, "fewer images");
    assert_refused(wpx_to_tensor(context, NULL, 2, &dst, NULL), WPX_ERROR_ARGUMENT, "NULL");
    assert_refused(RUN(.std = {0.2, 0, 0.2}), WPX_ERROR_ARGUMENT, "std[1] is 0");
    assert_refused(RUN(.std = {0.2, -1, 0.2}), WPX_ERROR_ARGUMENT, "std is -1");
    assert_refused(RUN(.mean = {123.675, 116.28, 103.53}), WPX_ERROR_ARGUMENT, "divisor to 1");
    assert_refused(RUN(.std = {58, 57, 57}), WPX_ERROR_ARGUMENT, "std[0] is 58", "divisor to 1");
    assert_refused(RUN(.divisor = 1 / 255.0), WPX_ERROR_ARGUMENT, "give 255");
    assert_refused(RUN(.divisor = 1, .mean = {0.5, 0.5, 0.5}, .std = {0.5, 0.5, 0.5}),
                   WPX_ERROR_ARGUMENT, "samples from 0 to 1");
    assert_refused(RUN(.mean = {0.1, 0.2, 0.3, 0.4}), WPX_ERROR_MISMATCH, "too many");
    assert_refused(RUN(.type = WPX_TYPE_F16), WPX_ERROR_MISMATCH, "f16");
    assert_refused(RUN(.fit = WPX_FIT_INSIDE), WPX_ERROR_MISMATCH, "images[0] is 13x10",
                   "letterbox");
    assert_refused(RUN(.shorter = 10), WPX_ERROR_MISMATCH, "both a width and a height");
    assert_refused(RUN(.width = 10, .height = 20), WPX_ERROR_MISMATCH, "10x20, but dst is 20x10");
    assert_refused(RUN(.boxes = &grey), WPX_ERROR_MISMATCH, "a row of 4 f32");
    assert_refused(wpx_to_tensor(context, list, 2, &bytes, TENSOR(.mean = {0.5})),
                   WPX_ERROR_ARGUMENT, "cannot hold");
    list[1] = grey;
    assert_refused(RUN(.swap_rb = 0), WPX_ERROR_MISMATCH, "images[1] is u8x1");
    list[1].pitch = 3;
    assert_refused(RUN(.swap_rb = 0), WPX_ERROR_BOUNDS, "images[1]'s pitch");
    list[1] = image_of(&bytes, 1);
    assert_refused(wpx_to_tensor(context, list, 2, &bytes, NULL), WPX_ERROR_OVERLAP, "images[1]");

    wpx_yuv frames[2] = {make_frame(
        context, (wpx_yuv){WPX_YUV_NV12, WPX_YUV_BT709, .range = WPX_YUV_FULL}, &colour)};
    frames[1] = frames[0];
    frames[1].planes[0].width--;
    assert_int_not_equal(wpx_yuv_to_tensor(context, frames, 2, &dst, NULL), WPX_OK);
    assert_non_null(strstr(wpx_last_error(), "frames[1]"));
    wpx_image *images[] = {&colour, &grey, &dst, &bytes, &frames->planes[0], &frames->planes[1]};
    for (int k = 0; k < COUNT(images); k++)
        wpx_image_free(images[k]);
}

TEST(numbers_in_another_unit_are_refused) {
    make_contexts();
    wpx_context *context = back_ends[0];
    wpx_image floats = make_image(context, 40, 30, WPX_F32C3, WPX_MEMORY_DEFAULT);
    wpx_image dst = make_batch(context, 2, WPX_F32P3);
    wpx_image list[] = {floats, floats};
    assert_refused(RUN(.fit = WPX_FIT_LETTERBOX, .pad_red = WPX_GIVEN(114)), WPX_ERROR_ARGUMENT,
                   "white is 1");
    assert_refused(RUN(.fit = WPX_FIT_LETTERBOX, .divisor = 255), WPX_ERROR_ARGUMENT,
                   "pad is left out");
    assert_ok(RUN(.fit = WPX_FIT_LETTERBOX, .divisor = 255, .pad_red = WPX_GIVEN(114)));

    wpx_image words = make_image(context, 40, 30, WPX_U16C3, WPX_MEMORY_DEFAULT);
    list[0] = list[1] = words;
    assert_refused(RUN(.fit = WPX_FIT_LETTERBOX, .pad_red = WPX_GIVEN(114)), WPX_ERROR_ARGUMENT,
                   "white is 65535");

    float boxes[][4] = {{0.1f, 0.2f, 0.9f, 1.01f}, {0, 0, 1, 1}};
    wpx_image table = table_of(NULL, boxes, 2, WPX_F32C4);
    assert_refused(RUN(.boxes = &table), WPX_ERROR_ARGUMENT, "fractions");
    memcpy(boxes, (float[]){30, 20, 8, 8}, sizeof *boxes);
    assert_refused(RUN(.boxes = &table), WPX_ERROR_BOUNDS, "not a corner and a size");
    memcpy(boxes, (float[]){0, 0, 30, 40}, sizeof *boxes);
    assert_refused(RUN(.boxes = &table), WPX_ERROR_BOUNDS, "x before y");
    memcpy(boxes, (float[]){0, 0, 40, 30}, sizeof *boxes);
    assert_ok(RUN(.boxes = &table));
    wpx_image one = make_image(context, 8, 8, WPX_F32C3, WPX_MEMORY_DEFAULT);
    wpx_resize_params resize = {WPX_PARAMS_INIT(resize), .box = {0.1, 0.2, 0.9, 1}};
    assert_refused(wpx_resize(context, &floats, &one, &resize), WPX_ERROR_ARGUMENT, "fractions");
    wpx_image *images[] = {&floats, &words, &dst, &one};
    for (int k = 0; k < COUNT(images); k++)
        wpx_image_free(images[k]);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(lists_of_any_sizes),
                                       CASE(photos_that_take_many_tiles),
                                       CASE(a_list_that_takes_several_launches),
                                       CASE(video_frames_equal_their_rgb),
                                       CASE(a_bad_box_is_refused_or_on_a_gpu_gives_padding),
                                       CASE(refusals_name_the_item),
                                       CASE(numbers_in_another_unit_are_refused)};
    return RUN_SUITE(tests);
}
