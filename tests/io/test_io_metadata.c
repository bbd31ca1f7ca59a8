/* What files hold besides pixels: profiles, pages, orientation and depth. */
#include <endian.h>
#include <warpix/resize.h>

#include "support/files.h"

#define DAMAGED "the colour profile is damaged, and was left out"

static const char *const with_profiles[] = {"png", "jpg", "tif"};

/* Frees the file. `expected` is NULL for none. */
static void check_profile(file_bytes file, const file_bytes *expected, const char *notice) {
    wpx_image image;
    wpx_file_info *info;
    assert_ok(wpx_load_from_memory(file.data, file.size, &image, NULL, &info));
    assert_notice(notice);
    assert_int_equal(info->profile_bytes, expected ? expected->size : 0);
    if (expected)
        assert_memory_equal(info->profile, expected->data, expected->size);
    else
        assert_null(info->profile);
    wpx_file_free(info);
    wpx_file_free(file.data);
    wpx_image_free(&image);
}

/* The larger takes four of JPEG's markers. */
TEST(profiles_are_kept) {
    for (int channels = 1; channels <= 4; channels++)
        for (uint32_t size = 500; size <= 200000; size *= 400) {
            wpx_image image = make_noise(5, 4, wpx_format_make(WPX_TYPE_U8, channels));
            file_bytes profile = make_profile(channels >= 3 ? "RGB " : "GRAY", size);
            for (int f = 0; f < COUNT(with_profiles); f++)
                check_profile(encode(&image, with_profiles[f], &profile), &profile, "");
            free(profile.data);
            wpx_image_free(&image);
        }
}

TEST(padding_is_no_part_of_a_profile) {
    wpx_image image = make_noise(5, 4, WPX_U8C3);
    file_bytes padded = make_profile("RGB ", 503);
    file_bytes profile = {padded.data, 500};
    memcpy(profile.data, &(uint32_t){htobe32(500)}, 4);
    for (int f = 0; f < COUNT(with_profiles); f++)
        check_profile(encode(&image, with_profiles[f], &padded), &profile, "");
    free(padded.data);
    wpx_image_free(&image);
}

static void check_dropped(wpx_format format, const char *extension, file_bytes profile,
                          const char *notice) {
    wpx_image image = make_noise(5, 4, format);
    file_bytes file = encode(&image, extension, &profile);
    assert_notice(notice);
    check_profile(file, NULL, "");
    wpx_image_free(&image);
}

TEST(profiles_that_cannot_be_saved) {
    file_bytes rgb = make_profile("RGB ", 500);
    file_bytes grey = make_profile("GRAY", 500);
    check_dropped(WPX_U8C3, "ppm", rgb, "to fit PPM, the colour profile was dropped");
    check_dropped(WPX_U8C4, "pgm", rgb,
                  "to fit PGM, alpha was flattened onto the background; colour became grey; the "
                  "colour profile was dropped");
    for (int f = 0; f < COUNT(with_profiles); f++) {
        check_dropped(WPX_U8C1, with_profiles[f], rgb,
                      "the colour profile was left out, since it is not one for grey");
        check_dropped(WPX_U8C3, with_profiles[f], grey,
                      "the colour profile was left out, since it is not one for RGB");
        check_dropped(WPX_U8C3, with_profiles[f], (file_bytes){rgb.data, 499}, DAMAGED);
        check_dropped(WPX_U8C3, with_profiles[f], (file_bytes){rgb.data, 20}, DAMAGED);
    }
    free(rgb.data);
    free(grey.data);
}

static void write_number(uint8_t *at, uint32_t number) {
    memcpy(at, &(uint32_t){htobe32(number)}, 4);
}

/* `type` is where the chunk's name starts. */
static void seal_png_chunk(uint8_t *type) {
    uint32_t length;
    memcpy(&length, type - 4, 4);
    length = be32toh(length) + 4;
    uint32_t crc = UINT32_MAX;
    for (uint32_t i = 0; i < length * 8; i++)
        crc = crc >> 1 ^ ((crc ^ (uint32_t)type[i / 8] >> i % 8) & 1 ? 0xedb88320 : 0);
    write_number(type + length, ~crc);
}

TEST(a_damaged_profile_costs_no_pixels) {
    wpx_image image = make_noise(5, 4, WPX_U8C3);
    file_bytes profile = make_profile("RGB ", 100000);
    for (int f = 1; f < COUNT(with_profiles); f++) {
        file_bytes file = encode(&image, with_profiles[f], &profile);
        *find_text(file, "acsp") = 'x';
        check_profile(file, NULL, DAMAGED);
        file = encode(&image, with_profiles[f], &profile);
        *find_text(file, "RGB XYZ") = 'x';
        check_profile(file, NULL, "the colour profile was left out, since it is not one for RGB");
    }
    file_bytes jpeg = encode(&image, "jpg", &profile);
    *find_text(jpeg, "ICC_PROFILE") = 'x'; /* one marker of two is lost */
    check_profile(jpeg, NULL, DAMAGED);

    file_bytes png = encode(&image, "png", &profile);
    uint8_t *chunk = find_text(png, "iCCP");
    chunk[4 + sizeof "ICC profile" + 1] ^= 0xff;
    seal_png_chunk(chunk);
    check_profile(png, NULL, DAMAGED);
    free(profile.data);
    wpx_image_free(&image);
}

TEST(an_animation_gives_its_still_picture) {
    wpx_image image = make_noise(5, 4, WPX_U8C3);
    file_bytes still = encode(&image, "png", NULL);
    uint8_t chunk[20] = "\0\0\0\10acTL\0\0\0\2";
    seal_png_chunk(chunk + 4);
    size_t header = (size_t)(find_text(still, "IDAT") - 4 - (uint8_t *)still.data);
    uint8_t file[512];
    memcpy(file, still.data, header);
    memcpy(file + header, chunk, sizeof chunk);
    memcpy(file + header + sizeof chunk, (uint8_t *)still.data + header, still.size - header);
    wpx_image loaded;
    assert_ok(wpx_load_from_memory(file, still.size + sizeof chunk, &loaded, NULL, NULL));
    assert_notice("only the animation's still picture was read");
    assert_true(same_pixels(&loaded, &image));
    wpx_image_free(&loaded);
    wpx_image_free(&image);
    wpx_file_free(still.data);
}

/* A big-endian TIFF of grey pages, each one row in four bytes. */
typedef struct tiny_tiff {
    uint8_t bytes[1024];
    uint32_t size;
} tiny_tiff;

typedef struct tiny_page {
    uint16_t width, bits, kind, orientation;
    uint32_t row;
} tiny_page;

static void append(tiny_tiff *file, uint32_t number, int size) {
    while (size--)
        file->bytes[file->size++] = (uint8_t)(number >> 8 * size);
}

static tiny_tiff make_tiff(const tiny_page *pages, int count) {
    tiny_tiff file = {"MM\0*", 4};
    for (const tiny_page *page = pages; page < pages + count; page++) {
        const uint32_t tags[][2] = {
            {254, page->kind},    {256, page->width},       {257, 1}, {258, page->bits}, {262, 1},
            {273, file.size + 4}, {274, page->orientation}, {279, 4}};
        append(&file, file.size + 8, 4);
        append(&file, page->row, 4);
        append(&file, COUNT(tags), 2);
        for (int i = 0; i < COUNT(tags); i++) {
            append(&file, tags[i][0] << 16 | 4, 4);
            append(&file, 1, 4);
            append(&file, tags[i][1], 4);
        }
    }
    append(&file, 0, 4);
    return file;
}

static void check_pixels(file_bytes file, wpx_load_params params, int width, int height,
                         const void *pixels) {
    wpx_image image;
    params.struct_size = sizeof params;
    assert_ok(wpx_load_from_memory(file.data, file.size, &image, &params, NULL));
    assert_int_equal(image.width, width);
    assert_int_equal(image.height, height);
    assert_memory_equal(image.data, pixels, (size_t)(image.pitch * height));
    wpx_image_free(&image);
}

/* The pages are "a", two pixels, and "def". */
static void check_pages(file_bytes file, const char *second) {
    check_pixels(file, (wpx_load_params){.page = 0}, 1, 1, "a");
    assert_notice("only page 0 was read, of the pages 0 to 2");
    check_pixels(file, (wpx_load_params){.page = 1, .max_pixels = 2}, 2, 1, second);
    check_pixels(file, (wpx_load_params){.page = 2}, 3, 1, "def");
    wpx_image image;
    wpx_file_info *info;
    wpx_load_params params = {WPX_PARAMS_INIT(load), .page = 1};
    assert_ok(wpx_load_from_memory(file.data, file.size, &image, &params, &info));
    assert_int_equal(info->page_count, 3);
    wpx_file_free(info);
    wpx_image_free(&image);
    params.page = 3;
    assert_refused(wpx_load_from_memory(file.data, file.size, &image, &params, &info),
                   WPX_ERROR_ARGUMENT, "no page 3", "3 pages, from 0 to 2");
    assert_null(info);
}

TEST(tiff_pages_leave_out_thumbnails_and_masks) {
    const tiny_page pages[] = {{1, 8, 1, 1, 0},          {1, 8, 2, 1, 0x61000000},
                               {2, 8, 0, 1, 0x62630000}, {2, 1, 4, 1, 0x40000000},
                               {3, 8, 2, 1, 0x64656600}, {1, 8, 3, 1, 0}};
    tiny_tiff file = make_tiff(pages, COUNT(pages));
    check_pages((file_bytes){file.bytes, file.size}, "b\0c\xff"); /* the mask is alpha */
}

TEST(netpbm_pages) {
    char text[] =
        "P5 1 1 255\naP5 2 1 255\nbc\nP7\nWIDTH 3\nHEIGHT 1\nDEPTH 1\nMAXVAL 255\nENDHDR\ndef";
    check_pages((file_bytes){text, strlen(text)}, "bc");
    wpx_image image;
    wpx_load_params last = {WPX_PARAMS_INIT(load), .page = 2};
    assert_refused(wpx_load_from_memory(text, strlen(text) - 1, &image, &last, NULL),
                   WPX_ERROR_FILE, "truncated");
}

TEST(other_formats_have_one_page) {
    wpx_image image = make_noise(5, 4, WPX_U8C3);
    wpx_load_params params = {WPX_PARAMS_INIT(load), .page = 1};
    for (int f = 0; f < COUNT(with_profiles); f++) {
        file_bytes file = encode(&image, with_profiles[f], NULL);
        wpx_image loaded;
        assert_refused(wpx_load_from_memory(file.data, file.size, &loaded, &params, NULL),
                       WPX_ERROR_ARGUMENT, "only page is 0");
        wpx_file_free(file.data);
    }
    wpx_image_free(&image);
}

TEST(raw_numbers_are_not_scaled) {
    tiny_tiff tiff = make_tiff(&(tiny_page){2, 12, 0, 1, 0x001fff00}, 1);
    char text[] = "P2 2 1 4095 1 4095";
    const file_bytes files[] = {{tiff.bytes, tiff.size}, {text, strlen(text)}};
    for (int i = 0; i < COUNT(files); i++) {
        check_pixels(files[i], (wpx_load_params){0}, 2, 1, (uint16_t[]){16, 65535});
        check_pixels(files[i], (wpx_load_params){.raw_numbers = 1}, 2, 1, (uint16_t[]){1, 4095});
    }
}

TEST(orientation_can_be_ignored) {
    const wpx_load_params as_stored = {.ignore_orientation = 1};
    tiny_tiff tiff = make_tiff(&(tiny_page){3, 8, 0, 8, 0x61626300}, 1);
    check_pixels((file_bytes){tiff.bytes, tiff.size}, (wpx_load_params){0}, 1, 3, "cba");
    check_pixels((file_bytes){tiff.bytes, tiff.size}, as_stored, 3, 1, "abc");

    static const char start[] = "\xff\xd8\xff\xe1\0\x1e"
                                "Exif\0\0MM\0*\0\0\0\x08\0\1\1\x12\0\3\0\0\0\1\0\x08\0\0";
    char grey[] = "aaa";
    wpx_image image;
    assert_ok(wpx_image_wrap(&image, grey, 3, 3, 1, 3, WPX_U8C1, WPX_MEMORY_HOST));
    file_bytes plain = encode(&image, "jpg", NULL);
    uint8_t jpeg[1024];
    memcpy(mempcpy(jpeg, start, sizeof start - 1), (uint8_t *)plain.data + 2, plain.size - 2);
    file_bytes turned = {jpeg, sizeof start - 1 + plain.size - 2};
    check_pixels(turned, (wpx_load_params){0}, 1, 3, grey);
    check_pixels(turned, as_stored, 3, 1, grey);
    wpx_file_free(plain.data);
}

static bool holds(file_bytes file, const char *text) {
    return memmem(file.data, file.size, text, strlen(text)) != NULL;
}

TEST(metadata_is_chosen_by_the_params) {
    file_bytes tagged = make_tagged_jpeg();
    for (int f = 0; f < COUNT(with_profiles); f++)
        for (wpx_metadata choice = WPX_METADATA_DEFAULT; choice <= WPX_METADATA_NONE; choice++) {
            file_bytes copy = copy_file(tagged, with_profiles[f], choice);
            assert_notice("");
            assert_int_equal(holds(copy, "Ada"), choice != WPX_METADATA_NONE);
            assert_int_equal(holds(copy, "Artist>Bo<"), choice != WPX_METADATA_NONE);
            assert_int_equal(holds(copy, "SECRET"), choice == WPX_METADATA_ALL);
            wpx_file_free(copy.data);
        }
    free(tagged.data);
}

TEST(a_profile_left_behind_gets_a_notice) {
    wpx_image image = make_noise(5, 4, WPX_U8C3);
    file_bytes profile = make_profile("RGB ", 500);
    file_bytes file = encode(&image, "png", &profile);
    check_pixels(file, (wpx_load_params){0}, 5, 4, image.data);
    assert_notice("the colour profile was left behind: ask for the info, and save with it");
    check_pixels(file, (wpx_load_params){.metadata = WPX_METADATA_NONE}, 5, 4, image.data);
    assert_notice("");
    wpx_file_free(file.data);
    free(profile.data);
    wpx_image_free(&image);
}

TEST(a_band_left_undescribed_gets_a_notice) {
    char text[] = "P7\nWIDTH 1\nHEIGHT 1\nDEPTH 2\nMAXVAL 255\nTUPLTYPE BANDS\nENDHDR\nab";
    check_pixels((file_bytes){text, strlen(text)}, (wpx_load_params){0}, 1, 1, "ab");
    assert_non_null(strstr(wpx_file_notice(), "the last channel is not alpha"));
}

/* A record that is cut between two items is a sound one with less in it. */
TEST(a_record_is_checked) {
    file_bytes tagged = make_tagged_jpeg();
    wpx_image image;
    wpx_file_info *info;
    wpx_file_info *again;
    assert_ok(wpx_load_from_memory(tagged.data, tagged.size, &image, NULL, &info));
    assert_ok(wpx_file_info_from_record(info->record, info->record_bytes, &again));
    assert_string_equal(again->format, "JPEG");
    assert_int_equal(again->record_bytes, info->record_bytes);
    assert_memory_equal(again->record, info->record, info->record_bytes);
    wpx_file_free(again);
    for (uint64_t size = 1; size < info->record_bytes; size += 2) {
        assert_refused(wpx_file_info_from_record(info->record, size, &again), WPX_ERROR_ARGUMENT,
                       "damaged");
        assert_null(again);
    }
    wpx_file_free(info);
    wpx_image_free(&image);
    free(tagged.data);
}

/* JFIF's unit, and then its densities across and down, in two bytes each. */
#define DENSITY_AT 13

static void check_density(const wpx_image *image, wpx_save_params params, const uint8_t *expected) {
    void *data;
    uint64_t size;
    assert_ok(wpx_save_to_memory(image, &data, &size, &params));
    assert_memory_equal((uint8_t *)data + DENSITY_AT, expected, 5);
    wpx_file_free(data);
}

TEST(the_resolution_follows_a_stated_resize) {
    wpx_image source = make_noise(40, 20, WPX_U8C3);
    wpx_image small = make_noise(10, 10, WPX_U8C3);
    file_bytes file = encode(&source, "jpg", NULL);
    memcpy((uint8_t *)file.data + DENSITY_AT, (uint8_t[]){1, 0, 200, 0, 200}, 5);
    wpx_file_info *info;
    wpx_image_free(&source);
    assert_ok(wpx_load_from_memory(file.data, file.size, &source, NULL, &info));
    wpx_save_params params = {WPX_PARAMS_INIT(save), .format = "jpg", .info = info,
                              .changes = WPX_CHANGE_RESIZED};
    check_density(&small, params, (uint8_t[]){1, 0, 50, 0, 100});

    wpx_resize_params letterbox = {WPX_PARAMS_INIT(resize), .width = 10, .height = 10,
                                   .fit = WPX_FIT_LETTERBOX};
    wpx_resize_extent extent;
    assert_int_equal(wpx_resize_find_extent(&source, &letterbox, NULL), WPX_ERROR_ARGUMENT);
    assert_ok(wpx_resize_find_extent(&source, &letterbox, &extent));
    const wpx_resize_extent expected = {{0, -8, 40, 32}, {0, 2, 10, 5}};
    assert_memory_equal(&extent, &expected, sizeof extent);
    memcpy(params.box, extent.box, sizeof params.box);
    check_density(&small, params, (uint8_t[]){1, 0, 50, 0, 50});
    wpx_file_free(info);
    wpx_file_free(file.data);
    wpx_image_free(&small);
    wpx_image_free(&source);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(profiles_are_kept),
        CASE(padding_is_no_part_of_a_profile),
        CASE(profiles_that_cannot_be_saved),
        CASE(a_damaged_profile_costs_no_pixels),
        CASE(an_animation_gives_its_still_picture),
        CASE(tiff_pages_leave_out_thumbnails_and_masks),
        CASE(netpbm_pages),
        CASE(other_formats_have_one_page),
        CASE(raw_numbers_are_not_scaled),
        CASE(orientation_can_be_ignored),
        CASE(metadata_is_chosen_by_the_params),
        CASE(a_profile_left_behind_gets_a_notice),
        CASE(a_band_left_undescribed_gets_a_notice),
        CASE(a_record_is_checked),
        CASE(the_resolution_follows_a_stated_resize),
    };
    return RUN_SUITE(tests);
}
