#include "io/exif.h"

#include <string.h>

#include "core/error.h"

#define ORIENTATION_TAG 0x0112
#define ENTRY_BYTES 12
#define PICTURES_TAG 0xb002
#define PICTURE_BYTES 16
#define PREVIEW_CLASS 1
#define ENTRY_COUNT_OFFSET 4
#define ENTRY_VALUE_OFFSET 8
#define STRIP_WIDTH 64

/* Gives 0 outside the data. */
static uint32_t read_number(wpx_bytes exif, uint64_t offset, unsigned size) {
    if (offset + size > exif.size)
        return 0;
    bool big_endian = exif.data[0] == 'M';
    uint32_t number = 0;
    for (unsigned i = 0; i < size; i++)
        number = number << 8 | exif.data[offset + (big_endian ? i : size - 1 - i)];
    return number;
}

/* The offset of that tag's entry in the first directory, or 0. */
static uint64_t find_entry(wpx_bytes exif, uint32_t tag) {
    if (read_number(exif, 2, 2) != 42)
        return 0;
    uint64_t directory = read_number(exif, 4, 4);
    uint32_t entries = read_number(exif, directory, 2);
    for (uint64_t i = 0; i < entries; i++) {
        uint64_t entry = directory + 2 + i * ENTRY_BYTES;
        if (read_number(exif, entry, 2) == tag)
            return entry;
    }
    return 0;
}

int wpx_exif_orientation(wpx_bytes exif) {
    uint64_t entry = find_entry(exif, ORIENTATION_TAG);
    uint32_t orientation = entry ? read_number(exif, entry + ENTRY_VALUE_OFFSET, 2) : 0;
    return orientation >= 1 && orientation <= 8 ? (int)orientation : WPX_UPRIGHT;
}

bool wpx_lists_further_pictures(wpx_bytes index) {
    uint64_t entry = find_entry(index, PICTURES_TAG);
    if (!entry)
        return false;
    uint64_t first = read_number(index, entry + ENTRY_VALUE_OFFSET, 4);
    uint64_t end = first + read_number(index, entry + ENTRY_COUNT_OFFSET, 4);
    for (uint64_t at = first + PICTURE_BYTES; at < end && at < index.size; at += PICTURE_BYTES)
        if ((read_number(index, at, 4) >> 16 & 0xff) != PREVIEW_CLASS)
            return true;
    return false;
}

/* dst(x, y) is the pixel at origin + x * step_x + y * step_y. Narrow strips keep the source's lines
 * in the cache when x runs down its columns. */
static void gather(const uint8_t *origin, int64_t step_x, int64_t step_y, const wpx_image *dst) {
    int64_t pixel_bytes = wpx_format_pixel_bytes(dst->format);
    for (int64_t left = 0; left < dst->width; left += STRIP_WIDTH) {
        int64_t right = left + STRIP_WIDTH < dst->width ? left + STRIP_WIDTH : dst->width;
        for (int64_t y = 0; y < dst->height; y++) {
            uint8_t *row = wpx_file_row(dst, y);
            for (int64_t x = left; x < right; x++)
                memcpy(row + x * pixel_bytes, origin + (x * step_x + y * step_y),
                       (size_t)pixel_bytes);
        }
    }
}

wpx_status wpx_turn_upright(wpx_image *image, int orientation) {
    if (orientation == WPX_UPRIGHT)
        return WPX_OK;
    bool transposed = orientation >= 5;
    bool from_right = orientation == 2 || orientation == 3 || orientation >= 7;
    bool from_bottom = orientation == 3 || orientation == 4 || orientation == 6 || orientation == 7;

    wpx_image upright;
    WPX_TRY(wpx_image_alloc(NULL, &upright, transposed ? image->height : image->width,
                            transposed ? image->width : image->height, image->format,
                            WPX_MEMORY_HOST));
    int64_t pixel_bytes = wpx_format_pixel_bytes(image->format);
    int64_t across = from_right ? -pixel_bytes : pixel_bytes;
    int64_t down = from_bottom ? -image->pitch : image->pitch;
    const uint8_t *origin = wpx_file_row(image, from_bottom ? image->height - 1 : 0) +
                            (from_right ? image->width - 1 : 0) * pixel_bytes;
    gather(origin, transposed ? down : across, transposed ? across : down, &upright);
    wpx_image_free(image);
    *image = upright;
    return WPX_OK;
}
