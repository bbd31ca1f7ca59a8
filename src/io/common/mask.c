#include "io/common/mask.h"

#include <math.h>

#include "base/error.h"
#include "pixel/sample.h"

static wpx_status check_mask(const wpx_image *mask, const wpx_image *image) {
    if (mask->format == WPX_U8C1 && mask->width == image->width && mask->height == image->height)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_FILE, "its mask is not one band of the picture's size: make it an "
                                    "alpha band, as gdalwarp -dstalpha does");
}

wpx_status wpx_mask_key(wpx_decoding *decoding, const wpx_image *samples, const double *key,
                        size_t count) {
    wpx_image *mask = &decoding->mask;
    if (!mask->data) {
        WPX_TRY(wpx_image_alloc(NULL, mask, samples->width, samples->height, WPX_U8C1,
                                WPX_MEMORY_HOST));
        memset(mask->data, 1, mask->bytes);
    }
    WPX_TRY(check_mask(mask, samples));
    wpx_type type = wpx_format_type(samples->format);
    size_t channels = (size_t)wpx_format_channels(samples->format);
    for (int32_t y = 0; y < mask->height; y++)
        for (size_t x = 0; x < (size_t)mask->width; x++) {
            bool is_key = true;
            for (size_t c = 0; c < count && is_key; c++) {
                double sample = wpx_load_sample(wpx_file_row(samples, y), x * channels + c, type);
                is_key = sample == key[c] || (isnan(sample) && isnan(key[c]));
            }
            if (is_key)
                wpx_file_row(mask, y)[x] = 0;
        }
    return WPX_OK;
}

/* Replaces the image with one that has an opaque alpha channel. */
static wpx_status add_alpha(wpx_image *image, const wpx_source *source) {
    wpx_type type = wpx_format_type(image->format);
    int32_t colours = wpx_format_channels(image->format);
    size_t bytes = (size_t)wpx_format_pixel_bytes(image->format);
    size_t size = bytes / (size_t)colours;
    uint8_t opaque[sizeof(float)];
    memcpy(opaque, &(float){1}, sizeof opaque);
    if (type != WPX_TYPE_F32)
        wpx_put_integer(opaque, 0, type,
                        source->is_raw ? source->maxval : wpx_white_of(image->format));
    wpx_image wider;
    WPX_TRY(wpx_image_alloc(NULL, &wider, image->width, image->height,
                            wpx_format_make(type, colours + 1), WPX_MEMORY_HOST));
    for (int32_t y = 0; y < image->height; y++) {
        uint8_t *to = wpx_file_row(&wider, y);
        for (size_t x = 0; x < (size_t)image->width; x++)
            to = mempcpy(mempcpy(to, wpx_file_row(image, y) + x * bytes, bytes), opaque, size);
    }
    wpx_image_free(image);
    *image = wider;
    return WPX_OK;
}

wpx_status wpx_apply_mask(wpx_decoding *decoding) {
    const wpx_image *mask = &decoding->mask;
    wpx_image *image = &decoding->image;
    wpx_source *source = &decoding->source;
    if (!mask->data)
        return WPX_OK;
    WPX_TRY(check_mask(mask, image));
    if (wpx_format_channels(image->format) % 2) {
        WPX_TRY(add_alpha(image, source));
        source->has_alpha = true;
        if (source->losses & WPX_LOSS_MASKS)
            wpx_add_notice("the mask became alpha");
    }
    if (!source->has_alpha && memchr(mask->data, 0, mask->bytes))
        return WPX_FAIL(WPX_ERROR_FILE,
                        "it has a mask, and its last band leaves no channel for alpha: "
                        "give it a nodata value in its place, as gdalwarp -dstnodata does");
    source->losses |= source->has_palette ? WPX_LOSS_PALETTE : 0;
    size_t bytes = (size_t)wpx_format_pixel_bytes(image->format);
    size_t size = bytes / (size_t)wpx_format_channels(image->format);
    for (int32_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < (size_t)image->width; x++)
            if (!wpx_file_row(mask, y)[x])
                memset(wpx_file_row(image, y) + (x + 1) * bytes - size, 0, size);
    return WPX_OK;
}
