#include "support/files.h"

#include <endian.h>

wpx_image make_noise(int width, int height, wpx_format format) {
    wpx_image image = make_image(NULL, width, height, format, WPX_MEMORY_HOST);
    for (uint64_t i = 0; i < image.bytes; i++)
        ((uint8_t *)image.data)[i] = (uint8_t)random_bits();
    return image;
}

bool same_pixels(const wpx_image *a, const wpx_image *b) {
    bool same = a->width == b->width && a->height == b->height && a->format == b->format;
    for (int64_t y = 0; same && y < a->height; y++)
        same = memcmp((uint8_t *)a->data + y * a->pitch, (uint8_t *)b->data + y * b->pitch,
                      (size_t)a->width * (size_t)wpx_format_pixel_bytes(a->format)) == 0;
    return same;
}

file_bytes encode(const wpx_image *image, const char *format, const file_bytes *profile) {
    wpx_save_params params = {WPX_PARAMS_INIT(save), .format = format,
                              .profile = profile ? profile->data : NULL,
                              .profile_bytes = profile ? profile->size : 0};
    file_bytes file;
    assert_ok(wpx_save_to_memory(image, &file.data, &file.size, &params));
    return file;
}

file_bytes make_profile(const char *space, uint32_t size) {
    static const uint8_t d50[] = {0, 0, 0xf6, 0xd6, 0, 1, 0, 0, 0, 0, 0xd3, 0x2d};
    uint8_t *profile = calloc(size, 1);
    assert_non_null(profile);
    uint32_t length = htobe32(size);
    memcpy(profile, &length, sizeof length);
    snprintf((char *)profile + 12, 13, "mntr%.4sXYZ ", space);
    snprintf((char *)profile + 36, 5, "acsp");
    memcpy(profile + 68, d50, sizeof d50);
    for (uint32_t i = 132; i < size; i++)
        profile[i] = (uint8_t)random_bits();
    return (file_bytes){profile, size};
}

uint8_t *find_text(file_bytes file, const char *text) {
    uint8_t *at = memmem(file.data, file.size, text, strlen(text));
    assert_non_null(at);
    return at;
}
