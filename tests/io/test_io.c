/* Loading and saving pixels through <warpix/io.h>. */
#include <pthread.h>
#include <sys/mman.h>
#include <unistd.h>

#include "support/files.h"

enum {
    WIDTH = 13,
    HEIGHT = 7
};

/* The masks are of the types, and of the channel counts, that it holds unchanged. */
static const struct {
    const char *extension;
    const char *name;
    unsigned types;
    unsigned channels;
} formats[] = {
    {"png", "PNG", 0x6, 0x1e}, {"TIF", "TIFF", 0xe, 0x1e}, {".tiff", "TIFF", 0xe, 0x1e},
    {"pam", "PAM", 0x6, 0x1e}, {"pgm", "PGM", 0x6, 0x2},   {"ppm", "PPM", 0x6, 0x8},
    {"pfm", "PFM", 0x8, 0xa},  {"jpg", "JPEG", 0, 0},      {"pbm", "PBM", 0, 0},
};

static char folder[] = "warpix-io-XXXXXX";

static void assert_empty(const wpx_image *image) {
    assert_null(image->data);
    assert_int_equal(image->width, 0);
}

static void assert_same_file(file_bytes a, file_bytes b) {
    assert_int_equal(a.size, b.size);
    assert_memory_equal(a.data, b.data, a.size);
    wpx_file_free(a.data);
    wpx_file_free(b.data);
}

static void check_round_trip(int f, wpx_type type, int channels) {
    wpx_image image = make_noise(WIDTH, HEIGHT, wpx_format_make(type, channels));
    file_bytes file = encode(&image, formats[f].extension, NULL);
    bool is_exact = (formats[f].types >> type & 1) && (formats[f].channels >> channels & 1);
    bool is_plain_jpeg = !strcmp(formats[f].name, "JPEG") && type == WPX_TYPE_U8 && channels % 2;
    assert_int_equal(*wpx_file_notice() == '\0', is_exact || is_plain_jpeg);

    wpx_image from_memory;
    wpx_file_info *info;
    assert_ok(wpx_load_from_memory(file.data, file.size, &from_memory, NULL, &info));
    assert_notice("");
    assert_string_equal(info->format, formats[f].name);
    assert_int_equal(info->page_count, 1);
    assert_null(info->profile);
    assert_int_equal(same_pixels(&from_memory, &image), is_exact);
    assert_int_equal(from_memory.pitch, WIDTH * wpx_format_pixel_bytes(from_memory.format));
    assert_int_equal(from_memory.order,
                     wpx_format_channels(from_memory.format) >= 3 ? WPX_ORDER_RGB : 0);

    char path[64];
    snprintf(path, sizeof path, "%s/%%s.%s", folder, formats[f].extension);
    wpx_image from_path;
    assert_ok(wpx_save(&image, path, NULL));
    assert_ok(wpx_load(path, &from_path, NULL, NULL));
    assert_true(same_pixels(&from_path, &from_memory));
    assert_int_equal(unlink(path), 0);

    wpx_file_free(info);
    wpx_file_free(file.data);
    wpx_image_free(&from_path);
    wpx_image_free(&from_memory);
    wpx_image_free(&image);
}

TEST(round_trips) {
    assert_non_null(mkdtemp(folder));
    for (int f = 0; f < COUNT(formats); f++)
        for (wpx_type type = WPX_TYPE_U8; type <= WPX_TYPE_F32; type++)
            for (int channels = 1; channels <= 4; channels++)
                check_round_trip(f, type, channels);
    assert_int_equal(rmdir(folder), 0);
}

TEST(memory_gets_png_or_for_floats_tiff) {
    wpx_image integers = make_noise(WIDTH, HEIGHT, WPX_U16C3);
    wpx_image floats = make_noise(WIDTH, HEIGHT, WPX_F32C4);
    assert_same_file(encode(&integers, NULL, NULL), encode(&integers, "png", NULL));
    assert_same_file(encode(&floats, NULL, NULL), encode(&floats, "tif", NULL));
    wpx_image_free(&integers);
    wpx_image_free(&floats);
}

/* A copy of `image` at an odd address and pitch in `page`, which is then read-only. */
static wpx_image awkward_copy(const wpx_image *image, bool blue_first, uint8_t *page, size_t size) {
    assert_int_equal(mprotect(page, size, PROT_READ | PROT_WRITE), 0);
    memset(page, 0xa5, size);
    int pixel = wpx_format_pixel_bytes(image->format);
    int channels = wpx_format_channels(image->format);
    int sample = pixel / channels;
    wpx_image view;
    assert_ok(wpx_image_wrap(&view, page + 1, size - 1, WIDTH + 2, HEIGHT + 1,
                             (WIDTH + 2) * pixel + 3, image->format, WPX_MEMORY_HOST));
    assert_ok(wpx_image_crop(&view, &view, 1, 1, WIDTH, HEIGHT));
    view.order = blue_first ? WPX_ORDER_BGR : WPX_ORDER_DEFAULT;
    for (int i = 0; i < WIDTH * HEIGHT; i++)
        for (int c = 0; c < channels; c++)
            memcpy((uint8_t *)view.data + i / WIDTH * view.pitch + i % WIDTH * pixel +
                       (blue_first && c < 3 ? 2 - c : c) * sample,
                   (uint8_t *)image->data + i * pixel + c * sample, (size_t)sample);
    assert_int_equal(mprotect(page, size, PROT_READ), 0);
    return view;
}

TEST(crops_and_bgr_give_the_same_file_and_are_not_written_to) {
    size_t size = 4096;
    uint8_t *page = mmap(NULL, size, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    for (wpx_type type = WPX_TYPE_U8; type <= WPX_TYPE_F32; type++)
        for (int channels = 1; channels <= 4; channels++) {
            wpx_image image = make_noise(WIDTH, HEIGHT, wpx_format_make(type, channels));
            for (int blue_first = 0; blue_first <= (channels >= 3); blue_first++) {
                wpx_image view = awkward_copy(&image, blue_first, page, size);
                for (int f = 0; f < COUNT(formats); f++)
                    assert_same_file(encode(&view, formats[f].extension, NULL),
                                     encode(&image, formats[f].extension, NULL));
            }
            wpx_image_free(&image);
        }
    munmap(page, size);
}

TEST(bad_arguments_to_load) {
    static const char file[] = "P5 1 1 255\n7";
    wpx_image image = {.width = 1};
    wpx_file_info *info = &(wpx_file_info){0};
    assert_refused(wpx_load(NULL, &image, NULL, &info), WPX_ERROR_ARGUMENT, "path", "NULL");
    assert_empty(&image);
    assert_null(info);
    assert_refused(wpx_load("a.png", NULL, NULL, NULL), WPX_ERROR_ARGUMENT, "image is NULL");
    assert_refused(wpx_load("absent/%n.png", &image, NULL, NULL), WPX_ERROR_FILE,
                   "absent/%n.png: ", "No such file");
    assert_refused(wpx_load(".", &image, NULL, NULL), WPX_ERROR_FILE, "directory");
    assert_refused(wpx_load_from_memory(NULL, 9, &image, NULL, NULL), WPX_ERROR_ARGUMENT, "NULL");
    assert_refused(wpx_load_from_memory(file, 0, &image, NULL, NULL), WPX_ERROR_FILE, "empty");
    const struct {
        wpx_load_params params;
        const char *words;
    } cases[] = {
        {{0}, "struct_size"},
        {{WPX_PARAMS_INIT(load), .page = -1}, "page"},
        {{WPX_PARAMS_INIT(load), .max_pixels = -1}, "max_pixels"},
        {{WPX_PARAMS_INIT(load), .raw_numbers = 2}, "raw_numbers"},
        {{WPX_PARAMS_INIT(load), .ignore_orientation = -1}, "ignore_orientation"},
    };
    for (int i = 0; i < COUNT(cases); i++)
        assert_refused(wpx_load_from_memory(file, sizeof file - 1, &image, &cases[i].params, NULL),
                       WPX_ERROR_ARGUMENT, cases[i].words);
    wpx_file_free(NULL);
}

TEST(bad_arguments_to_save) {
    wpx_image image = make_noise(WIDTH, 2, WPX_U8C1);
    const struct {
        wpx_save_params params;
        const char *words;
    } cases[] = {
        {{0}, "struct_size"},
        {{WPX_PARAMS_INIT(save), .format = "gif"}, "'gif'"},
        {{WPX_PARAMS_INIT(save), .format = ""}, "''"},
        {{WPX_PARAMS_INIT(save), .format = "jpg", .quality = 101}, "quality is 101"},
        {{WPX_PARAMS_INIT(save), .format = "tif", .quality = 90}, "TIFF is lossless"},
        {{WPX_PARAMS_INIT(save), .profile = ""}, "profile_bytes"},
        {{WPX_PARAMS_INIT(save), .profile_bytes = 200}, "profile_bytes"},
        {{WPX_PARAMS_INIT(save), .background = "256"}, "the background is '256'"},
        {{WPX_PARAMS_INIT(save), .background = "1,2"}, "the background is '1,2'"},
        {{WPX_PARAMS_INIT(save), .background = "#12345"}, "#rrggbb"},
        {{WPX_PARAMS_INIT(save), .metadata = (wpx_metadata)3}, "metadata"},
        {{WPX_PARAMS_INIT(save), .changes = 1 << 30}, "changes"},
        {{WPX_PARAMS_INIT(save), .box = {4, 0, 4, 2}}, "box is 4, 0, 4, 2"},
        {{WPX_PARAMS_INIT(save), .box = {0, 0, 4, 2}, .crop_x = 1}, "cropped and resized"},
        {{WPX_PARAMS_INIT(save), .bands = &(wpx_band_source){.reserved = 1}}, "reserved"},
        {{WPX_PARAMS_INIT(save), .bands = &(wpx_band_source){.info = &(wpx_file_info){0}}},
         "record is damaged"},
        {{WPX_PARAMS_INIT(save), .in_place = 1}, "needs the source's info"},
        {{WPX_PARAMS_INIT(save), .info = &(wpx_file_info){0}}, "record is damaged"},
        {{WPX_PARAMS_INIT(save), .nodata = &(double){-1}}, "nodata is -1"},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        file_bytes file = {&file, 1};
        assert_refused(wpx_save_to_memory(&image, &file.data, &file.size, &cases[i].params),
                       WPX_ERROR_ARGUMENT, cases[i].words);
        assert_null(file.data);
        assert_int_equal(file.size, 0);
    }
    file_bytes file = {&file, 1};
    assert_refused(wpx_save_to_memory(&image, NULL, &file.size, NULL), WPX_ERROR_ARGUMENT, "data");
    assert_int_equal(file.size, 0);
    file.data = &file;
    assert_refused(wpx_save_to_memory(&image, &file.data, NULL, NULL), WPX_ERROR_ARGUMENT, "bytes");
    assert_null(file.data);

    const wpx_save_params png = {WPX_PARAMS_INIT(save), .format = "png"};
    assert_refused(wpx_save(&image, "a.tif", &png), WPX_ERROR_ARGUMENT, "a.tif: ", "that of TIFF");
    assert_refused(wpx_save(&image, "a.gif", NULL), WPX_ERROR_FILE, "names no format");
    assert_refused(wpx_save(&image, "absent/a.tif", NULL), WPX_ERROR_FILE, "absent/a.tif: ");
    assert_refused(wpx_save(&image, NULL, NULL), WPX_ERROR_ARGUMENT, "path is NULL");
    assert_refused(wpx_save(NULL, "a.png", NULL), WPX_ERROR_ARGUMENT, "image is NULL");
    wpx_image view = image;
    view.bytes--;
    assert_refused(wpx_save(&view, "a.png", NULL), WPX_ERROR_BOUNDS, "a.png: ");
    view = image;
    view.height = 1;
    view.batch_count = 2;
    view.batch_stride = WIDTH;
    assert_refused(wpx_save(&view, "a.png", NULL), WPX_ERROR_ARGUMENT, "batch");
    assert_int_not_equal(access("a.png", F_OK), 0);
    wpx_image_free(&image);
}

TEST(the_limit_on_pixels) {
    wpx_image image = make_noise(WIDTH, HEIGHT, WPX_U8C3);
    for (int f = 0; f < COUNT(formats); f++) {
        file_bytes file = encode(&image, formats[f].extension, NULL);
        wpx_load_params params = {WPX_PARAMS_INIT(load), .max_pixels = WIDTH * HEIGHT - 1};
        wpx_image loaded;
        assert_refused(wpx_load_from_memory(file.data, file.size, &loaded, &params, NULL),
                       WPX_ERROR_LIMIT, "13x7", "90");
        params.max_pixels++;
        assert_ok(wpx_load_from_memory(file.data, file.size, &loaded, &params, NULL));
        wpx_image_free(&loaded);
        wpx_file_free(file.data);
    }
    wpx_image_free(&image);
}

TEST(truncation_at_every_byte) {
    wpx_image image = make_noise(WIDTH, HEIGHT, WPX_U8C3);
    file_bytes profile = make_profile("RGB ", 400);
    for (int f = 0; f < COUNT(formats); f++) {
        file_bytes file = encode(&image, formats[f].extension, &profile);
        /* A JPEG is whole without its end marker. */
        uint64_t needed = file.size - (strcmp(formats[f].name, "JPEG") == 0 ? 2 : 0);
        for (uint64_t size = 1; size < needed; size++) {
            /* A block of its own, so that a sanitizer sees any read past the end. */
            void *start = memcpy(malloc(size), file.data, size);
            wpx_image loaded;
            assert_refused(wpx_load_from_memory(start, size, &loaded, NULL, NULL), WPX_ERROR_FILE,
                           size >= 12 ? "truncated" : "load: ");
            assert_empty(&loaded);
            assert_notice("");
            free(start);
        }
        wpx_file_free(file.data);
    }
    free(profile.data);
    wpx_image_free(&image);
}

/* The strip, and so the checksum, of a grey TIFF follows its directory and ends the file. */
TEST(damage_to_deflated_pixels_never_changes_them) {
    wpx_image image = make_noise(40, 30, WPX_U8C1);
    for (uint64_t i = 0; i < image.bytes; i++)
        ((uint8_t *)image.data)[i] &= 3;
    file_bytes file = encode(&image, "tif", NULL);
    uint8_t *bytes = file.data;
    uint64_t strip = 8 + 2 + 12 * bytes[8] + 4;
    assert_int_equal(bytes[strip], 0x78); /* zlib's header */
    for (uint64_t i = strip; i < file.size; i++) {
        uint8_t flip = (uint8_t)(1 << (i - strip) % 8);
        bytes[i] ^= flip;
        wpx_image loaded;
        wpx_status status = wpx_load_from_memory(file.data, file.size, &loaded, NULL, NULL);
        assert_true(status == WPX_OK ? same_pixels(&loaded, &image) : status == WPX_ERROR_FILE);
        wpx_image_free(&loaded);
        bytes[i] ^= flip;
    }
    wpx_file_free(file.data);
    wpx_image_free(&image);
}

typedef struct worker {
    pthread_t thread;
    wpx_image image;
    const char *format;
    bool passed;
} worker;

/* Each format has its own failure, and only JPEG has a notice. */
static void *save_and_load(void *argument) {
    worker *self = argument;
    wpx_save_params params = {WPX_PARAMS_INIT(save), .format = self->format};
    bool is_exact = strcmp(self->format, "jpg") != 0;
    self->passed = true;
    for (int i = 0; i < 100 && self->passed; i++) {
        file_bytes file;
        wpx_image loaded = {0};
        self->passed =
            wpx_save_to_memory(&self->image, &file.data, &file.size, &params) == WPX_OK &&
            (*wpx_file_notice() == '\0') == is_exact &&
            wpx_load_from_memory(file.data, file.size - 9, &loaded, NULL, NULL) == WPX_ERROR_FILE &&
            strcasestr(wpx_last_error(), self->format[0] == 'j' ? "JPEG" : self->format) &&
            wpx_load_from_memory(file.data, file.size, &loaded, NULL, NULL) == WPX_OK &&
            same_pixels(&loaded, &self->image) == is_exact;
        wpx_image_free(&loaded);
        wpx_file_free(file.data);
    }
    return NULL;
}

TEST(threads_keep_their_own_messages) {
    worker workers[6];
    for (int i = 0; i < COUNT(workers); i++) {
        workers[i].image = make_noise(WIDTH + i, HEIGHT, WPX_U16C4);
        workers[i].format = (const char *[]){"tif", "png", "jpg"}[i % 3];
        assert_int_equal(pthread_create(&workers[i].thread, NULL, save_and_load, &workers[i]), 0);
    }
    for (int i = 0; i < COUNT(workers); i++) {
        pthread_join(workers[i].thread, NULL);
        wpx_image_free(&workers[i].image);
    }
    for (int i = 0; i < COUNT(workers); i++)
        assert_true(workers[i].passed);
}

TEST(values_are_told_from_fractions_of_white) {
    uint16_t samples[] = {3, 255};
    wpx_image image;
    assert_ok(wpx_image_wrap(&image, samples, sizeof samples, 2, 1, sizeof samples, WPX_U16C1,
                             WPX_MEMORY_HOST));
    assert_refused(wpx_check_fractions(&image), WPX_ERROR_MISMATCH, "not fractions of white");
    samples[1] = 256;
    assert_ok(wpx_check_fractions(&image));
    assert_refused(wpx_check_fractions(NULL), WPX_ERROR_ARGUMENT, "image is NULL");
}

TEST(a_loaded_picture_becomes_rgb_or_stays_as_it_was) {
    static const char file[] = "P5 2 1 65535\n\x80\x80\xff\xff";
    wpx_image image;
    wpx_file_info *info;
    assert_ok(wpx_load_from_memory(file, sizeof file - 1, &image, NULL, &info));
    assert_refused(wpx_make_rgb(&image, NULL, NULL), WPX_ERROR_ARGUMENT, "info is NULL");
    assert_refused(wpx_make_rgb(&image, info, "mauve"), WPX_ERROR_ARGUMENT, "background");
    assert_int_equal(image.format, WPX_U16C1);
    assert_ok(wpx_make_rgb(&image, info, NULL));
    assert_int_equal(image.format, WPX_U8C3);
    assert_memory_equal(image.data, "\x80\x80\x80\xff\xff\xff", 6);
    wpx_file_free(info);
    wpx_image_free(&image);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(round_trips),
        CASE(memory_gets_png_or_for_floats_tiff),
        CASE(crops_and_bgr_give_the_same_file_and_are_not_written_to),
        CASE(bad_arguments_to_load),
        CASE(bad_arguments_to_save),
        CASE(the_limit_on_pixels),
        CASE(truncation_at_every_byte),
        CASE(damage_to_deflated_pixels_never_changes_them),
        CASE(threads_keep_their_own_messages),
        CASE(a_loaded_picture_becomes_rgb_or_stays_as_it_was),
        CASE(values_are_told_from_fractions_of_white),
    };
    return RUN_SUITE(tests);
}
