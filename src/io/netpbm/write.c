/* Writes the binary kinds of Netpbm, and PFM. */
#include <endian.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "io/netpbm/codec.h"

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
    size_t size = wpx_file_row_bytes(image);
    uint8_t *packed = malloc(size);
    if (!packed)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for a row of %zu bytes", size);
    bool written = true;
    for (int32_t y = 0; y < image->height && written; y++) {
        const uint8_t *row = wpx_file_row(image, bottom_first ? image->height - 1 - y : y);
        size_t length = pack(row, size, packed);
        written = fwrite(packed, 1, length, stream) == length && !ferror(stream);
    }
    wpx_status status = written ? WPX_OK : wpx_fail_errno("cannot write");
    free(packed);
    return status;
}

/* The signature, and then each comment on as many lines as it has. */
static wpx_buffer begin_header(const wpx_encoding *encoding, const char *signature) {
    wpx_buffer header = {0};
    wpx_append_format(&header, "%s\n", signature);
    wpx_bytes items = wpx_bytes_of(&encoding->kept);
    for (wpx_item item; wpx_next_item(&items, &item);) {
        const char *line = item.kind == WPX_ITEM_COMMENT ? (const char *)item.bytes.data : "";
        for (size_t length = 0; *line; line += length + strspn(line + length, "\r\n")) {
            length = strcspn(line, "\r\n");
            wpx_append_text(&header, "# ");
            wpx_append(&header, line, length);
            wpx_append_text(&header, "\n");
        }
    }
    return header;
}

/* Frees the header. */
static wpx_status write_picture(FILE *stream, wpx_buffer *header, const wpx_image *image,
                                row_packer *pack) {
    wpx_status status = wpx_check_buffer(header);
    if (status == WPX_OK && fwrite(header->data, 1, header->size, stream) != header->size)
        status = wpx_fail_errno("cannot write");
    free(header->data);
    WPX_TRY(status);
    return write_rows(stream, image, pack, wpx_format_type(image->format) == WPX_TYPE_F32);
}

static uint32_t maxval_of(const wpx_encoding *encoding) {
    return encoding->storage == WPX_STORE_MAXVAL ? encoding->source.maxval
                                                 : wpx_white_of(encoding->image.format);
}

static wpx_status write_integers(FILE *stream, wpx_buffer *header, const wpx_encoding *encoding) {
    bool wide = wpx_format_type(encoding->samples.format) == WPX_TYPE_U16;
    return write_picture(stream, header, &encoding->samples,
                         wide ? pack_big_endian : pack_unchanged);
}

/* The source's tuple type or scale, while the samples still mean the same; otherwise `usual`. */
static const char *word_for(const wpx_encoding *encoding, const char *usual) {
    const wpx_source *source = &encoding->source;
    wpx_bytes word = wpx_source_item(encoding, WPX_ITEM_NETPBM_WORD);
    bool is_true = encoding->has_source_format && encoding->has_alpha == source->has_alpha &&
                   !(encoding->params.changes & (WPX_CHANGE_CONVERTED | WPX_CHANGE_REORDERED)) &&
                   (source->maxval == 0 || source->maxval == maxval_of(encoding));
    return word.size && is_true ? (const char *)word.data : usual;
}

wpx_status wpx_encode_pbm(FILE *stream, wpx_encoding *encoding) {
    const wpx_image *image = &encoding->image;
    wpx_buffer header = begin_header(encoding, "P4");
    wpx_append_format(&header, "%d %d\n", image->width, image->height);
    return write_picture(stream, &header, image, pack_bits);
}

wpx_status wpx_encode_pnm(FILE *stream, wpx_encoding *encoding) {
    const wpx_image *image = &encoding->image;
    wpx_buffer header =
        begin_header(encoding, wpx_format_channels(image->format) == 1 ? "P5" : "P6");
    wpx_append_format(&header, "%d %d\n%u\n", image->width, image->height, maxval_of(encoding));
    return write_integers(stream, &header, encoding);
}

wpx_status wpx_encode_pam(FILE *stream, wpx_encoding *encoding) {
    static const char *const with_alpha[] = {"GRAYSCALE_ALPHA", "RGB_ALPHA"};
    static const char *const without[] = {"GRAYSCALE", "GRAYSCALE_BAND", "RGB", "RGB_BAND"};
    const wpx_image *image = &encoding->image;
    int channels = wpx_format_channels(image->format);
    wpx_buffer header = begin_header(encoding, "P7");
    wpx_append_format(&header, "WIDTH %d\nHEIGHT %d\nDEPTH %d\nMAXVAL %u\nTUPLTYPE ", image->width,
                      image->height, channels, maxval_of(encoding));
    const char *usual = encoding->has_alpha ? with_alpha[channels / 4] : without[channels - 1];
    wpx_append_text(&header, word_for(encoding, usual));
    wpx_append_text(&header, "\nENDHDR\n");
    return write_integers(stream, &header, encoding);
}

wpx_status wpx_encode_pfm(FILE *stream, wpx_encoding *encoding) {
    const wpx_image *image = &encoding->image;
    wpx_buffer header =
        begin_header(encoding, wpx_format_channels(image->format) == 1 ? "Pf" : "PF");
    wpx_append_format(&header, "%d %d\n%s", image->width, image->height,
                      WPX_HOST_IS_BIG_ENDIAN ? "" : "-");
    wpx_append_text(&header, word_for(encoding, "1.0"));
    wpx_append_text(&header, "\n");
    return write_picture(stream, &header, image, pack_unchanged);
}
