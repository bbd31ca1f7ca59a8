/* Writes TIFF through libtiff, which seeks: so the file is made in memory, and then sent on. */
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "io/tiff/handle.h"

#define STRIP_BYTES (1 << 18)
#define FASTEST_DEFLATE 1

static size_t row_bytes(const wpx_image *image) {
    return (size_t)image->width * (size_t)wpx_format_pixel_bytes(image->format);
}

/* The margin is for the directory, and for noise, which Deflate lengthens a little. */
static bool needs_big_offsets(const wpx_image *image, const wpx_save_params *params) {
    uint64_t bytes = row_bytes(image) * (uint64_t)image->height + params->profile_bytes;
    return bytes + bytes / 64 > UINT32_MAX;
}

/* libtiff does not report that it had no memory for this tag. */
static wpx_status describe_alpha(wpx_tiff *tiff) {
    uint16_t count = 1;
    const uint16_t *kinds = &(uint16_t){EXTRASAMPLE_UNASSALPHA};
    WPX_TRY(
        wpx_tiff_check(tiff, TIFFSetField(tiff->lib, TIFFTAG_EXTRASAMPLES, count, kinds) &&
                                 TIFFGetField(tiff->lib, TIFFTAG_EXTRASAMPLES, &count, &kinds)));
    return kinds ? WPX_OK : WPX_TIFF_OUT_OF_MEMORY;
}

static bool describe_pixels(TIFF *lib, const wpx_image *image) {
    int channels = wpx_format_channels(image->format);
    int bits = wpx_format_pixel_bytes(image->format) / channels * 8;
    return TIFFSetField(lib, TIFFTAG_IMAGEWIDTH, image->width) &&
           TIFFSetField(lib, TIFFTAG_IMAGELENGTH, image->height) &&
           TIFFSetField(lib, TIFFTAG_SAMPLESPERPIXEL, channels) &&
           TIFFSetField(lib, TIFFTAG_BITSPERSAMPLE, bits) &&
           TIFFSetField(lib, TIFFTAG_PLANARCONFIG, PLANARCONFIG_CONTIG) &&
           TIFFSetField(lib, TIFFTAG_PHOTOMETRIC,
                        channels >= 3 ? PHOTOMETRIC_RGB : PHOTOMETRIC_MINISBLACK);
}

/* Floats shrink only with a predictor that tifffile lacks, so they are stored as they are. */
static bool describe_storage(TIFF *lib, const wpx_image *image) {
    if (wpx_format_type(image->format) == WPX_TYPE_F32)
        return TIFFSetField(lib, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_IEEEFP) &&
               TIFFSetField(lib, TIFFTAG_COMPRESSION, COMPRESSION_NONE);
    return TIFFSetField(lib, TIFFTAG_COMPRESSION, COMPRESSION_ADOBE_DEFLATE) &&
           TIFFSetField(lib, TIFFTAG_ZIPQUALITY, FASTEST_DEFLATE) &&
           TIFFSetField(lib, TIFFTAG_PREDICTOR, PREDICTOR_HORIZONTAL);
}

/* The rows are copied, which drops their padding and keeps libtiff from changing the caller's. */
static wpx_status write_strips(wpx_tiff *tiff, const wpx_image *image) {
    size_t size = row_bytes(image);
    int32_t rows = (int32_t)((STRIP_BYTES + size - 1) / size);
    rows = rows < image->height ? rows : image->height;
    uint8_t *strip = malloc(rows * size);
    if (!strip)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for a strip");
    bool written = TIFFSetField(tiff->lib, TIFFTAG_ROWSPERSTRIP, rows);
    for (int32_t y = 0, index = 0; written && y < image->height; index++) {
        size_t filled = 0;
        for (; filled < rows * size && y < image->height; filled += size)
            memcpy(strip + filled, wpx_file_row(image, y++), size);
        written = TIFFWriteEncodedStrip(tiff->lib, (uint32_t)index, strip, (tmsize_t)filled) >= 0;
    }
    free(strip);
    return wpx_tiff_check(tiff, written);
}

static wpx_status write_file(wpx_tiff *tiff, FILE *stream, const wpx_image *image,
                             const wpx_save_params *params) {
    TIFF *lib = tiff->lib;
    WPX_TRY(wpx_tiff_check(tiff, describe_pixels(lib, image) && describe_storage(lib, image)));
    if (wpx_format_channels(image->format) % 2 == 0)
        WPX_TRY(describe_alpha(tiff));
    if (params->profile)
        WPX_TRY(
            wpx_tiff_check(tiff, TIFFSetField(lib, TIFFTAG_ICCPROFILE,
                                              (uint32_t)params->profile_bytes, params->profile)));
    WPX_TRY(write_strips(tiff, image));
    WPX_TRY(wpx_tiff_check(tiff, TIFFWriteDirectory(lib)));
    if (fwrite(tiff->file.data, 1, tiff->file.size, stream) != tiff->file.size)
        return wpx_fail_errno("cannot write");
    return WPX_OK;
}

wpx_status wpx_encode_tiff(FILE *stream, const wpx_image *image, const wpx_save_params *params) {
    wpx_tiff tiff;
    wpx_status status = wpx_tiff_create(&tiff, needs_big_offsets(image, params));
    if (status == WPX_OK)
        status = write_file(&tiff, stream, image, params);
    wpx_tiff_close(&tiff);
    return status;
}
