/* Reads JPEG through libjpeg. Its default transform and upsampling give cv2.imread's pixels. */
#include <stdlib.h>

#include "base/error.h"
#include "io/jpeg/codec.h"
#include "io/jpeg/shared.h"

#include <jerror.h>

/* Sound data may end in a zero or two, and libjpeg reads 8 bytes ahead. */
#define MAX_SOUND_ZEROS 2
#define MAX_ZEROS_TAKEN (MAX_SOUND_ZEROS + 8)

typedef struct jpeg_reading {
    wpx_jpeg_errors errors; /* first, since libjpeg hands back its address */
    wpx_decoding *decoding;
    wpx_bytes file;
    bool is_past_header;
    size_t judged; /* skipped bytes are accounted for up to here */
    uint8_t *profile;
} jpeg_reading;

static size_t position_of(j_decompress_ptr decoder) {
    const jpeg_reading *reading = (jpeg_reading *)decoder->err;
    return reading->errors.has_run_out
               ? reading->file.size
               : (size_t)(decoder->src->next_input_byte - reading->file.data);
}

static size_t zeros_before(wpx_bytes file, size_t position) {
    size_t zeros = 0;
    while (zeros < position && file.data[position - zeros - 1] == 0)
        zeros++;
    return zeros;
}

/* Whether the bytes that libjpeg skipped are zeros in front of markers. It adds up those that it
 * had read ahead, and tells of them only at a later marker. Damage leaves bytes over too: other
 * values, or the rest of a wiped stretch that was decoded as pixels. */
static bool skipped_only_padding(j_decompress_ptr decoder) {
    jpeg_reading *reading = (jpeg_reading *)decoder->err;
    const uint8_t *data = reading->file.data;
    size_t position = position_of(decoder);
    size_t last = zeros_before(reading->file, position);
    size_t all = last;
    for (size_t at = reading->judged; at + 1 < position; at++)
        if (data[at] == 0xff && data[at + 1] != 0)
            all += zeros_before(reading->file, at);
    reading->judged = position + 1;
    size_t skipped = (unsigned)decoder->err->msg_parm.i[0];
    return skipped <= all && last <= skipped + MAX_ZEROS_TAKEN;
}

/* libjpeg only warns of damaged data, and makes up the rest. So its warnings are failures, except
 * for the quirks of headers and the padding that cameras write. At the file's end it supplies an
 * end marker, and warns again if that comes before the last row. */
static void judge_message(j_common_ptr codec, int level) {
    jpeg_reading *reading = (jpeg_reading *)codec->err;
    int code = codec->err->msg_code;
    bool is_harmless = level >= 0 || code == JWRN_JFIF_MAJOR || code == JWRN_ADOBE_XFORM ||
                       code == JWRN_NOT_SEQUENTIAL || code == JWRN_BOGUS_ICC;
    if (code == JWRN_BOGUS_ICC)
        wpx_note_damaged_profile(reading->decoding);
    if (code == JWRN_JPEG_EOF) {
        is_harmless = reading->is_past_header;
        reading->errors.has_run_out = true;
    }
    if (code == JWRN_EXTRANEOUS_DATA)
        is_harmless = !reading->is_past_header || skipped_only_padding((j_decompress_ptr)codec);
    if (!is_harmless)
        wpx_fail_jpeg(codec);
}

/* For a file without its end marker. Arithmetic coding takes missing data for zeros without a
 * warning, and zeros are also what an interrupted download leaves. */
static bool has_every_scan(j_decompress_ptr decoder, wpx_bytes file) {
    if (decoder->arith_code || zeros_before(file, file.size) > MAX_SOUND_ZEROS)
        return false;
    for (int c = 0; c < decoder->num_components; c++) {
        if (!decoder->comp_info[c].quant_table)
            return false;
        for (int i = 0; decoder->progressive_mode && i < DCTSIZE2; i++)
            if (decoder->coef_bits[c][i] != 0)
                return false;
    }
    return true;
}

static void keep_tables(j_decompress_ptr decoder, wpx_decoding *decoding) {
    wpx_jpeg_tables tables = {.components = decoder->num_components == 1 ? 1 : 3,
                              .is_rgb = decoder->jpeg_color_space == JCS_RGB};
    for (int c = 0; c < tables.components; c++) {
        const jpeg_component_info *component = &decoder->comp_info[c];
        if (!component->quant_table)
            return;
        memcpy(tables.quantisation[c], component->quant_table->quantval,
               sizeof *tables.quantisation);
        tables.across[c] = (uint8_t)component->h_samp_factor;
        tables.down[c] = (uint8_t)component->v_samp_factor;
    }
    wpx_add_bytes(&decoding->items, WPX_ITEM_JPEG_TABLES,
                  (wpx_bytes){(const uint8_t *)&tables, sizeof tables});
}

/* Inks are stored inverted, as Photoshop writes them. The rounding is OpenCV's. */
static void cmyk_to_rgb(const uint8_t *cmyk, uint8_t *rgb, int32_t width) {
    for (int32_t x = 0; x < width; x++, cmyk += 4, rgb += 3)
        for (int c = 0; c < 3; c++)
            rgb[c] = (uint8_t)(cmyk[3] - ((255 - cmyk[c]) * cmyk[3] >> 8));
}

static void read_rows(j_decompress_ptr decoder, const wpx_image *image) {
    JSAMPARRAY inks = NULL;
    if (decoder->out_color_space == JCS_CMYK)
        inks = decoder->mem->alloc_sarray((j_common_ptr)decoder, JPOOL_IMAGE,
                                          decoder->output_width * 4, 1);
    for (int32_t y = 0; y < image->height; y++) {
        JSAMPROW row = wpx_file_row(image, y);
        jpeg_read_scanlines(decoder, inks ? inks : &row, 1);
        if (inks)
            cmyk_to_rgb(inks[0], row, image->width);
    }
}

static wpx_status read_header(j_decompress_ptr decoder, jpeg_reading *reading) {
    jpeg_create_decompress(decoder);
    jpeg_mem_src(decoder, reading->file.data, reading->file.size);
    jpeg_save_markers(decoder, JPEG_COM, 0xffff);
    for (int application = 0; application < 16; application++)
        jpeg_save_markers(decoder, JPEG_APP0 + application, 0xffff);
    jpeg_read_header(decoder, TRUE);
    reading->is_past_header = true;
    reading->judged = position_of(decoder);
    WPX_TRY(wpx_check_file_dimensions(reading->decoding->params.max_pixels, decoder->image_width,
                                      decoder->image_height));
    if (decoder->out_color_space == JCS_UNKNOWN)
        return WPX_FAIL(WPX_ERROR_FILE, "JPEG with %d components is not supported: only 1, 3 or 4",
                        decoder->num_components);
    return WPX_OK;
}

static wpx_status read_image(j_decompress_ptr decoder, jpeg_reading *reading) {
    wpx_decoding *decoding = reading->decoding;
    WPX_TRY(read_header(decoder, reading));
    WPX_TRY(wpx_image_alloc(NULL, &decoding->image, decoder->image_width, decoder->image_height,
                            decoder->out_color_space == JCS_GRAYSCALE ? WPX_U8C1 : WPX_U8C3,
                            WPX_MEMORY_HOST));
    unsigned profile_size = 0;
    jpeg_read_icc_profile(decoder, &reading->profile, &profile_size);
    wpx_keep_profile(decoding, (wpx_bytes){reading->profile, profile_size});
    jpeg_start_decompress(decoder);
    read_rows(decoder, &decoding->image);
    /* jpeg_finish_decompress would do this too, and then free the markers and the tables. */
    while (!jpeg_input_complete(decoder))
        jpeg_consume_input(decoder);
    if (reading->errors.has_run_out && !has_every_scan(decoder, reading->file))
        return WPX_FAIL(WPX_ERROR_FILE, "cannot decode JPEG: " WPX_TRUNCATED);
    decoding->source.maxval = UINT8_MAX;
    decoding->source.losses |= decoder->out_color_space == JCS_CMYK ? WPX_LOSS_CMYK : 0;
    keep_tables(decoder, decoding);
    wpx_read_jpeg_markers(decoder, position_of(decoder), decoding);
    return WPX_OK;
}

/* setjmp has a function of its own, so that no variable lives across the jump. */
static wpx_status try_reading(j_decompress_ptr decoder, jpeg_reading *reading) {
    if (setjmp(reading->errors.jump))
        return reading->errors.status;
    return read_image(decoder, reading);
}

wpx_status wpx_decode_jpeg(wpx_decoding *decoding) {
    jpeg_reading reading = {.decoding = decoding, .file = wpx_page_bytes(decoding)};
    struct jpeg_decompress_struct decoder = {.err = wpx_catch_jpeg_errors(&reading.errors)};
    reading.errors.base.emit_message = judge_message;
    wpx_status status = try_reading(&decoder, &reading);
    jpeg_destroy_decompress(&decoder);
    free(reading.profile);
    return status;
}
