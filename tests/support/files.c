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

static uint8_t *put_marker(uint8_t *at, uint8_t code, const char *data, size_t size) {
    const uint8_t header[] = {0xff, code, (uint8_t)((size + 2) >> 8), (uint8_t)(size + 2)};
    return mempcpy(mempcpy(at, header, sizeof header), data, size);
}

file_bytes make_tagged_jpeg(void) {
    static const char exif[] = "Exif\0\0MM\0*\0\0\0\10\0\3"
                               "\1\x12\0\3\0\0\0\1\0\6\0\0"             /* the orientation */
                               "\1\x3b\0\2\0\0\0\4Ada\0"                /* the artist */
                               "\x88\x25\0\4\0\0\0\1\0\0\0\x32\0\0\0\0" /* where GPS is */
                               "\0\1\0\x12\0\2\0\0\0\7\0\0\0\x44\0\0\0\0SECRET";
    static const char xmp[] =
        "http://ns.adobe.com/xap/1.0/\0"
        "<r:RDF xmlns:r='http://www.w3.org/1999/02/22-rdf-syntax-ns#' "
        "xmlns:t='http://ns.adobe.com/tiff/1.0/' xmlns:p='http://ns.adobe.com/photoshop/1.0/'>"
        "<r:Description t:Orientation='6' p:City='SECRET'><t:Artist>Bo</t:Artist></r:Description>"
        "</r:RDF>";
    static const char iptc[] = "Photoshop 3.0\0"
                               "8BIM\4\4\0\0\0\0\0\x12\x1c\2\x50\0\2Cy\x1c\2\x5a\0\6SECRET";
    wpx_image image = make_noise(16, 8, WPX_U8C3);
    file_bytes plain = encode(&image, "jpg", NULL);
    uint8_t *data = malloc(plain.size + sizeof exif + sizeof xmp + sizeof iptc + 12);
    assert_non_null(data);
    uint8_t *at = mempcpy(data, plain.data, 2);
    at = put_marker(at, 0xe1, exif, sizeof exif);
    at = put_marker(at, 0xe1, xmp, sizeof xmp - 1);
    at = put_marker(at, 0xed, iptc, sizeof iptc - 1);
    at = mempcpy(at, (uint8_t *)plain.data + 2, plain.size - 2);
    wpx_file_free(plain.data);
    wpx_image_free(&image);
    return (file_bytes){data, (uint64_t)(at - data)};
}

file_bytes copy_file(file_bytes file, const char *format, wpx_metadata metadata) {
    wpx_image image;
    wpx_file_info *info;
    assert_ok(wpx_load_from_memory(file.data, file.size, &image, NULL, &info));
    wpx_save_params params = {WPX_PARAMS_INIT(save), .format = format, .info = info,
                              .metadata = metadata};
    file_bytes copy;
    assert_ok(wpx_save_to_memory(&image, &copy.data, &copy.size, &params));
    wpx_file_free(info);
    wpx_image_free(&image);
    return copy;
}

uint8_t *find_text(file_bytes file, const char *text) {
    uint8_t *at = memmem(file.data, file.size, text, strlen(text));
    assert_non_null(at);
    return at;
}
