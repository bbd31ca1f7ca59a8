/* Writes the binary kinds of Netpbm, and PFM. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "io/codec.h"

/* Turns `size` bytes of a row into the file's form, which is never longer. Returns its length. */
typedef size_t row_packer(const uint8_t *row, size_t size, uint8_t *packed);

static size_t pack_bits(const uint8_t *row, size_t size, uint8_t *packed) {
    size_t length = (size + 7) / 8;
    memset(packed, 0, length);
    for (size_t x = 0; x < size; x++)
        if (row[x] < 128)
            packed[x / 8] |= (uint8_t)(0x80 >> x % 8);
    return length;
}

static size_t pack_unchanged(const uint8_t *row, size_t size, uint8_t *packed) {
    memcpy(packed, row, size);
    return size;
}

static size_t pack_big_endian(const uint8_t *row, size_t size, uint8_t *packed) {
    for (size_t i = 0; i < size; i += sizeof(uint16_t)) {
        uint16_t sample;
        memcpy(&sample, row + i, sizeof sample);
        sample = htobe16(sample);
        memcpy(packed + i, &sample, sizeof sample);
    }
    return size;
}

static wpx_status write_rows(FILE *stream, const wpx_image *image, row_packer *pack,
                             bool bottom_first) {
    size_t size = (size_t)image->width * (size_t)wpx_format_pixel_bytes(image->format);
    uint8_t *packed = malloc(size);
    if (!packed)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for a row of %zu bytes", size);
    /* A file remembers a failure to write the header; memory that cannot grow remembers nothing. */
    bool written = !ferror(stream);
    for (int32_t y = 0; y < image->height && written; y++) {
        const uint8_t *row = wpx_file_row(image, bottom_first ? image->height - 1 - y : y);
        size_t length = pack(row, size, packed);
        written = fwrite(packed, 1, length, stream) == length && !ferror(stream);
    }
    wpx_status status = written ? WPX_OK : wpx_fail_errno("cannot write");
    free(packed);
    return status;
}

static int maxval_of(const wpx_image *image) {
    return wpx_format_type(image->format) == WPX_TYPE_U16 ? UINT16_MAX : UINT8_MAX;
}

static wpx_status write_integers(FILE *stream, const wpx_image *image) {
    bool wide = maxval_of(image) > UINT8_MAX;
    return write_rows(stream, image, wide ? pack_big_endian : pack_unchanged, false);
}

wpx_status wpx_encode_pbm(FILE *stream, const wpx_image *image, const wpx_save_params *params) {
    (void)params;
    (void)fprintf(stream, "P4\n%d %d\n", image->width, image->height);
    return write_rows(stream, image, pack_bits, false);
}

wpx_status wpx_encode_pnm(FILE *stream, const wpx_image *image, const wpx_save_params *params) {
    (void)params;
    (void)fprintf(stream, "%s\n%d %d\n%d\n", wpx_format_channels(image->format) == 1 ? "P5" : "P6",
                  image->width, image->height, maxval_of(image));
    return write_integers(stream, image);
}

wpx_status wpx_encode_pam(FILE *stream, const wpx_image *image, const wpx_save_params *params) {
    static const char *const tuple_types[] = {"GRAYSCALE", "GRAYSCALE_ALPHA", "RGB", "RGB_ALPHA"};
    int channels = wpx_format_channels(image->format);
    (void)params;
    (void)fprintf(stream, "P7\nWIDTH %d\nHEIGHT %d\nDEPTH %d\nMAXVAL %d\nTUPLTYPE %s\nENDHDR\n",
                  image->width, image->height, channels, maxval_of(image),
                  tuple_types[channels - 1]);
    return write_integers(stream, image);
}

wpx_status wpx_encode_pfm(FILE *stream, const wpx_image *image, const wpx_save_params *params) {
    (void)params;
    (void)fprintf(stream, "%s\n%d %d\n%s\n", wpx_format_channels(image->format) == 1 ? "Pf" : "PF",
                  image->width, image->height, BYTE_ORDER == LITTLE_ENDIAN ? "-1.0" : "1.0");
    return write_rows(stream, image, pack_unchanged, true);
}
