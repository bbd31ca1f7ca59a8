/* JPEG, PNG and TIFF files, for their metadata. Whatever loads can be saved in each of the three,
 * and then loads again without being turned a second time. */
#include <warpix/io.h>
#include <zlib.h>

#include "checks.h"
#include "io/common/buffer.h"

#define MAX_PIXELS 256

/* Few changes would get past a PNG's checksums otherwise. */
static void seal_chunks(uint8_t *data, size_t size) {
    wpx_bytes file = {data, size};
    for (uint64_t at = 8, length = 0; at < size; at += length + 12) {
        length = wpx_number_at(file, at, 4, true);
        if (wpx_slice(file, at, length + 12).data)
            wpx_put_number(data + at + 8 + length, crc32(0, data + at + 4, (uInt)length + 4), 4,
                           true);
    }
}

static void check_save(const wpx_image *image, const wpx_save_params *params) {
    void *data = NULL;
    uint64_t size = 0;
    if (wpx_save_to_memory(image, &data, &size, params) != WPX_OK) {
        CHECK(strstr(wpx_last_error(), "would be bla"));
        return;
    }
    wpx_image again;
    CHECK(wpx_load_from_memory(data, size, &again, NULL, NULL) == WPX_OK);
    CHECK(again.width == image->width && again.height == image->height);
    wpx_image_free(&again);
    wpx_file_free(data);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size) {
    static const char *const formats[] = {"jpg", "png", "tif"};
    uint8_t *file = size ? malloc(size) : NULL;
    if (!file)
        return 0;
    memcpy(file, data, size);
    if (file[0] == 0x89)
        seal_chunks(file, size);
    wpx_load_params limit = {WPX_PARAMS_INIT(load), .max_pixels = MAX_PIXELS};
    wpx_image image;
    wpx_file_info *info = NULL;
    if (wpx_load_from_memory(file, size, &image, &limit, &info) == WPX_OK) {
        int32_t left = image.width > 1 && size % 2;
        CHECK(wpx_image_crop(&image, &image, left, 0, image.width - left, image.height) == WPX_OK);
        for (int i = 0; i < 6; i++)
            check_save(&image, &(wpx_save_params){
                                   WPX_PARAMS_INIT(save), .format = formats[i / 2], .info = info,
                                   .metadata = i % 2 ? WPX_METADATA_ALL : WPX_METADATA_DEFAULT,
                                   .crop_x = left});
    }
    wpx_file_free(info);
    wpx_image_free(&image);
    free(file);
    return 0;
}
