/* Writes JPEG through libjpeg. */
#include "base/error.h"
#include "io/common/orientation.h"
#include "io/jpeg/codec.h"
#include "io/jpeg/shared.h"
#include "io/metadata/tags.h"

#define DEFAULT_QUALITY 95
#define MAX_MARKER_BYTES 65533
#define MAX_PROFILE_BYTES (UINT64_C(255) * 65519) /* numbered pieces, a marker each */

/* Factors that are all alike mean no subsampling, and one scan holds only so many blocks. */
static void copy_sampling(j_compress_ptr encoder, const wpx_jpeg_tables *tables, bool transposed) {
    int blocks = 0;
    bool are_alike = true;
    for (int c = 0; c < 3; c++) {
        blocks += tables->across[c] * tables->down[c];
        are_alike &= tables->across[c] == tables->across[0] && tables->down[c] == tables->down[0];
    }
    bool is_full = are_alike || blocks > C_MAX_BLOCKS_IN_MCU;
    for (int c = 0; c < 3; c++) {
        jpeg_component_info *component = &encoder->comp_info[c];
        component->h_samp_factor = is_full ? 1 : (transposed ? tables->down : tables->across)[c];
        component->v_samp_factor = is_full ? 1 : (transposed ? tables->across : tables->down)[c];
    }
}

static void copy_quantisation(j_compress_ptr encoder, const wpx_jpeg_tables *tables,
                              bool transposed) {
    for (int c = 0; c < encoder->num_components && c < tables->components; c++) {
        const uint16_t *own = tables->quantisation[c];
        bool is_repeated =
            c > 0 && memcmp(own, tables->quantisation[c - 1], sizeof *tables->quantisation) == 0;
        int slot = c == 0 ? 0 : encoder->comp_info[c - 1].quant_tbl_no + !is_repeated;
        unsigned table[DCTSIZE2];
        for (int i = 0; i < DCTSIZE2; i++)
            table[i] = own[transposed ? i % DCTSIZE * DCTSIZE + i / DCTSIZE : i];
        jpeg_add_quant_table(encoder, slot, table, 100, FALSE);
        encoder->comp_info[c].quant_tbl_no = slot;
    }
}

/* A picture that was turned on its side takes its tables with it. */
static void choose_compression(j_compress_ptr encoder, const wpx_encoding *encoding) {
    int quality = encoding->params.quality;
    jpeg_set_quality(encoder, quality ? quality : DEFAULT_QUALITY, TRUE);
    wpx_bytes item = wpx_source_item(encoding, WPX_ITEM_JPEG_TABLES);
    wpx_jpeg_tables tables;
    if (item.size != sizeof tables)
        return;
    memcpy(&tables, item.data, sizeof tables);
    bool transposed = wpx_is_transposed(encoding->source.orientation);
    if (encoder->num_components == 3 && tables.components == 3) {
        if (tables.is_rgb)
            jpeg_set_colorspace(encoder, JCS_RGB);
        copy_sampling(encoder, &tables, transposed);
    }
    if (!quality)
        copy_quantisation(encoder, &tables, transposed);
}

static void set_density(j_compress_ptr encoder, const wpx_encoding *encoding) {
    wpx_resolution resolution;
    uint16_t density[2];
    if (wpx_find_resolution(wpx_bytes_of(&encoding->kept), &resolution) &&
        wpx_jfif_density(&resolution, density)) {
        encoder->density_unit = (UINT8)(resolution.unit - RESUNIT_NONE);
        encoder->X_density = density[0];
        encoder->Y_density = density[1];
    }
}

/* The prefix may be NULL. Returns false, and writes nothing, if the bytes do not fit. */
static bool write_marker(j_compress_ptr encoder, int code, const char *prefix, size_t prefix_size,
                         wpx_bytes bytes) {
    if (prefix_size + bytes.size > MAX_MARKER_BYTES)
        return false;
    jpeg_write_m_header(encoder, code, (unsigned)(prefix_size + bytes.size));
    for (size_t i = 0; i < prefix_size; i++)
        jpeg_write_m_byte(encoder, prefix[i]);
    for (size_t i = 0; i < bytes.size; i++)
        jpeg_write_m_byte(encoder, bytes.data[i]);
    return true;
}

static bool write_item(j_compress_ptr encoder, wpx_item item) {
    size_t piece = MAX_MARKER_BYTES - sizeof WPX_JPEG_PHOTOSHOP;
    size_t size = item.bytes.size;
    switch (item.kind) {
    case WPX_ITEM_XMP:
        return write_marker(encoder, JPEG_APP0 + 1, WPX_JPEG_XMP, sizeof WPX_JPEG_XMP, item.bytes);
    case WPX_ITEM_PHOTOSHOP:
        for (size_t at = 0; at < size; at += piece)
            write_marker(encoder, JPEG_APP0 + 13, WPX_JPEG_PHOTOSHOP, sizeof WPX_JPEG_PHOTOSHOP,
                         wpx_slice(item.bytes, at, size - at < piece ? size - at : piece));
        return true;
    case WPX_ITEM_COMMENT:
        return write_marker(encoder, JPEG_COM, NULL, 0, item.bytes);
    case WPX_ITEM_JPEG_MARKER:
        return write_marker(encoder, JPEG_APP0 + (int)(item.key % 16), NULL, 0, item.bytes);
    default:
        return true;
    }
}

/* Readers expect EXIF first. */
static void write_metadata(j_compress_ptr encoder, wpx_encoding *encoding) {
    wpx_bytes exif = wpx_kept(encoding, WPX_ITEM_EXIF);
    if (exif.data)
        write_marker(encoder, JPEG_APP0 + 1, WPX_JPEG_EXIF, sizeof WPX_JPEG_EXIF, exif);
    wpx_bytes profile = wpx_kept(encoding, WPX_ITEM_PROFILE);
    if (profile.size > MAX_PROFILE_BYTES) {
        wpx_add_notice("the colour profile was left out, since it is too large for JPEG");
        encoding->losses |= WPX_LOSS_PROFILE;
    } else if (profile.data) {
        jpeg_write_icc_profile(encoder, profile.data, (unsigned)profile.size);
    }
    wpx_bytes items = wpx_bytes_of(&encoding->kept);
    for (wpx_item item; wpx_next_item(&items, &item);)
        if (!write_item(encoder, item))
            encoding->losses |= WPX_LOSS_OTHER;
}

static void write_image(j_compress_ptr encoder, FILE *stream, wpx_encoding *encoding) {
    const wpx_image *image = &encoding->image;
    jpeg_create_compress(encoder);
    jpeg_stdio_dest(encoder, stream);
    encoder->image_width = (JDIMENSION)image->width;
    encoder->image_height = (JDIMENSION)image->height;
    encoder->input_components = wpx_format_channels(image->format);
    encoder->in_color_space = encoder->input_components == 1 ? JCS_GRAYSCALE : JCS_RGB;
    jpeg_set_defaults(encoder);
    choose_compression(encoder, encoding);
    set_density(encoder, encoding);
    jpeg_start_compress(encoder, TRUE);
    write_metadata(encoder, encoding);
    for (int32_t y = 0; y < image->height; y++) {
        JSAMPROW row = wpx_file_row(image, y);
        jpeg_write_scanlines(encoder, &row, 1);
    }
    jpeg_finish_compress(encoder);
}

/* setjmp has a function of its own, so that no variable lives across the jump. */
static wpx_status try_writing(j_compress_ptr encoder, FILE *stream, wpx_encoding *encoding) {
    if (setjmp(((wpx_jpeg_errors *)encoder->err)->jump))
        return ((wpx_jpeg_errors *)encoder->err)->status;
    write_image(encoder, stream, encoding);
    return WPX_OK;
}

wpx_status wpx_encode_jpeg(FILE *stream, wpx_encoding *encoding) {
    const wpx_image *image = &encoding->image;
    if (image->width > JPEG_MAX_DIMENSION || image->height > JPEG_MAX_DIMENSION)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "the picture is %dx%d, and JPEG holds %ld pixels a side: write a .png",
                        image->width, image->height, JPEG_MAX_DIMENSION);
    wpx_jpeg_errors errors;
    struct jpeg_compress_struct encoder = {.err = wpx_catch_jpeg_errors(&errors)};
    wpx_status status = try_writing(&encoder, stream, encoding);
    jpeg_destroy_compress(&encoder);
    return status;
}
