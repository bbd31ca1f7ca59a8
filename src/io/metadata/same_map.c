/* Tells whether two files lie on one grid of one map. */
#include <math.h>

#include "io/metadata/tags.h"

#define KEY_SHORTS                                                                                 \
    4 /* its id, the tag that holds its value or 0, a count, and the value or place */

static wpx_bytes values_of(wpx_bytes items, uint32_t tag) {
    return wpx_find_item(items, WPX_ITEM_TAG, tag).bytes;
}

static double double_at(wpx_bytes values, size_t index) {
    uint64_t bits = wpx_number_at(values, 8 * index, 8, WPX_HOST_IS_BIG_ENDIAN);
    double value;
    memcpy(&value, &bits, sizeof value);
    return value;
}

static size_t short_at(wpx_bytes values, size_t index) {
    return wpx_number_at(values, 2 * index, 2, WPX_HOST_IS_BIG_ENDIAN);
}

/* Programs round the last digits differently. */
static bool is_near(double a, double b) {
    return fabs(a - b) <= 1e-12 * fmax(fabs(a), fabs(b));
}

static bool have_same_doubles(wpx_bytes a, wpx_bytes b) {
    for (size_t i = 0; i < a.size / sizeof(double); i++)
        if (!is_near(double_at(a, i), double_at(b, i)))
            return false;
    return a.size == b.size;
}

/* NaN if the key is absent, or is text. */
static double value_of_key(wpx_bytes items, size_t id) {
    wpx_bytes keys = values_of(items, WPX_TAG_GEO_KEYS);
    for (size_t i = KEY_SHORTS; i < keys.size / 2 && i <= UINT8_MAX * KEY_SHORTS; i += KEY_SHORTS) {
        if (short_at(keys, i) == id && short_at(keys, i + 1) == 0)
            return (double)short_at(keys, i + 3);
        if (short_at(keys, i) == id && short_at(keys, i + 1) == WPX_TAG_GEO_DOUBLES)
            return double_at(values_of(items, WPX_TAG_GEO_DOUBLES), short_at(keys, i + 3));
    }
    return NAN;
}

/* Writers differ in how much they repeat of what a code implies, so only shared keys count. */
static bool have_same_keys(wpx_bytes a, wpx_bytes b) {
    wpx_bytes keys = values_of(a, WPX_TAG_GEO_KEYS);
    for (size_t i = KEY_SHORTS; i < keys.size / 2; i += KEY_SHORTS) {
        double one = value_of_key(a, short_at(keys, i));
        double other = value_of_key(b, short_at(keys, i));
        if (!isnan(one) && !isnan(other) && !is_near(one, other))
            return false;
    }
    return !keys.data == !values_of(b, WPX_TAG_GEO_KEYS).data;
}

int32_t wpx_same_georeferencing(const wpx_file_info *info, const wpx_file_info *other) {
    static const uint32_t grid[] = {WPX_TAG_PIXEL_SCALE, WPX_TAG_TIE_POINTS, WPX_TAG_MATRIX,
                                    WPX_TAG_OLD_MATRIX, WPX_TAG_RPC};
    wpx_source source;
    wpx_bytes first;
    wpx_bytes second;
    if (!info || !other || wpx_open_record(info, &source, &first) != WPX_OK ||
        wpx_open_record(other, &source, &second) != WPX_OK)
        return 0;
    for (size_t i = 0; i < sizeof grid / sizeof *grid; i++)
        if (!have_same_doubles(values_of(first, grid[i]), values_of(second, grid[i])))
            return 0;
    return have_same_keys(first, second);
}
