/* Netpbm and PFM files, which start with P. */
#include <stdio.h>
#include <warpix/io.h>

#include "checks.h"

#define MAX_PIXELS 4096

static bool load(wpx_content file, int32_t page, bool raw_numbers, wpx_image *image,
                 int32_t *pages) {
    wpx_load_params params = {WPX_PARAMS_INIT(load), .page = page, .max_pixels = MAX_PIXELS,
                              .raw_numbers = raw_numbers};
    wpx_file_info *info = NULL;
    wpx_status status = wpx_load_from_memory(file.data, file.size, image, &params, &info);
    bool lacks_page = page > 0 && status == WPX_ERROR_ARGUMENT;
    if (lacks_page || !accepted(status)) {
        CHECK(!image->data && !info);
        return false;
    }
    int64_t pixels = (int64_t)image->width * image->height;
    CHECK(image->width > 0 && image->height > 0 && pixels <= MAX_PIXELS);
    CHECK(pixels <= 8 * (int64_t)file.size);
    CHECK(page < info->page_count);
    *pages = info->page_count;
    wpx_file_free(info);
    return true;
}

static bool same_shape(const wpx_image *one, const wpx_image *other) {
    return one->width == other->width && one->height == other->height &&
           one->format == other->format;
}

static void check_round_trip(const wpx_image *image) {
    bool is_float = wpx_format_type(image->format) == WPX_TYPE_F32;
    wpx_save_params params = {WPX_PARAMS_INIT(save), .format = is_float ? "pfm" : "pam"};
    void *data = NULL;
    uint64_t size = 0;
    CHECK(wpx_save_to_memory(image, &data, &size, &params) == WPX_OK);
    wpx_image again;
    int32_t pages = 0;
    CHECK(!load((wpx_content){data, size - 1}, 0, false, &again, &pages));
    CHECK(load((wpx_content){data, size}, 0, false, &again, &pages) && pages == 1);
    CHECK(same_shape(image, &again));
    CHECK(same_bytes(image->data, again.data, (size_t)(image->pitch * image->height)));
    wpx_image_free(&again);
    wpx_file_free(data);
}

/* Returns the file's count of pages, or 0 if this one is refused. */
static int32_t check_page(wpx_content file, int32_t page) {
    wpx_image scaled;
    wpx_image raw;
    int32_t pages = 0;
    bool loaded = load(file, page, false, &scaled, &pages);
    CHECK(load(file, page, true, &raw, &pages) == loaded);
    if (!loaded)
        return 0;
    CHECK(same_shape(&scaled, &raw));
    check_round_trip(&scaled);
    wpx_image_free(&scaled);
    wpx_image_free(&raw);
    return pages;
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    wpx_content file = {data, size};
    if (size == 0 || data[0] != 'P')
        return 0;
    int32_t pages = check_page(file, 0);
    int32_t by_last = check_page(file, pages > 1 ? pages - 1 : 1);
    CHECK(pages == 0 || by_last == 0 || by_last == pages);
    return 0;
}
