/* Turns a row of stored samples into u8, u16 or f32 with the same values. libtiff has put those of
 * whole bytes in the machine's order; the others are packed, highest bit first. */
#include <string.h>

#include "io/tiff/page.h"
#include "io/tiff/words.h"

bool wpx_tiff_is_native(const wpx_tiff_page *page) {
    if (page->type == WPX_TYPE_F32)
        return wpx_tiff_is_float(page->bits, page->sample_format);
    return page->bits % 8 == 0;
}

static inline void spread(const uint8_t *src, size_t count, uint8_t *dst, size_t step,
                          size_t size) {
    for (size_t i = 0; i < count; i++)
        memcpy(dst + i * step * size, src + i * size, size);
}

static void copy_native(const uint8_t *src, size_t count, void *dst, size_t step, size_t size) {
    if (step == 1)
        memcpy(dst, src, count * size);
    else if (size == 1)
        spread(src, count, dst, step, 1);
    else if (size == 2)
        spread(src, count, dst, step, 2);
    else
        spread(src, count, dst, step, 4);
}

static void unpack_bits(const uint8_t *src, size_t count, void *dst, size_t step, unsigned bits) {
    uint32_t window = 0;
    unsigned held = 0;
    for (size_t i = 0; i < count; i++) {
        for (; held < bits; held += 8)
            window = window << 8 | *src++;
        held -= bits;
        uint32_t value = window >> held & ((1U << bits) - 1);
        if (bits > 8)
            ((uint16_t *)dst)[i * step] = (uint16_t)value;
        else
            ((uint8_t *)dst)[i * step] = (uint8_t)value;
    }
}

bool wpx_tiff_unpack(const wpx_tiff_page *page, const uint8_t *src, size_t count, void *dst,
                     size_t step) {
    unsigned size = page->bits / 8;
    bool rounded = false;
    if (wpx_tiff_is_native(page))
        copy_native(src, count, dst, step, size);
    else if (page->type != WPX_TYPE_F32)
        unpack_bits(src, count, dst, step, page->bits);
    else
        for (size_t i = 0; i < count; i++)
            rounded |= wpx_tiff_word_to_float(page->bits, page->sample_format, src + i * size,
                                              (float *)dst + i * step);
    return rounded;
}

/* A block is its rows of luma, then Cb and Cr. */
void wpx_tiff_unpack_blocks(const wpx_tiff_page *page, const uint8_t *blocks, uint32_t y,
                            uint32_t width, uint8_t *dst) {
    size_t lumas = (size_t)page->block_width * page->block_height;
    for (uint32_t x = 0; x < width; x++, dst += 3) {
        const uint8_t *block = blocks + x / page->block_width * (lumas + 2);
        dst[0] = block[y * page->block_width + x % page->block_width];
        dst[1] = block[lumas];
        dst[2] = block[lumas + 1];
    }
}
