/* GeoTIFF's tags place the stored raster on the earth, so they follow a crop, a resize and an
 * orientation. */
#include "io/metadata/metadata.h"
#include "io/metadata/parts.h"

#define TIE_POINT 6 /* doubles: column, row, layer, and then x, y, z */
#define MATRIX 16
#define RPC 92
#define RPC_ROW_OFFSET 2
#define RPC_COLUMN_OFFSET 3
#define RPC_ROW_SCALE 7
#define RPC_COLUMN_SCALE 8
#define RASTER_TYPE_KEY 1025
#define PIXEL_IS_POINT 2

/* The output's raster point u, v is the source's point column . (u, v, 1), row . (u, v, 1). */
typedef struct raster_map {
    double column[3];
    double row[3];
} raster_map;

static const uint32_t geo_tags[] = {WPX_TAG_PIXEL_SCALE, WPX_TAG_TIE_POINTS, WPX_TAG_MATRIX,
                                    WPX_TAG_OLD_MATRIX,  WPX_TAG_RPC,        WPX_TAG_GEO_KEYS,
                                    WPX_TAG_GEO_DOUBLES, WPX_TAG_GEO_TEXT};

bool wpx_has_geo_tags(wpx_bytes items) {
    for (size_t i = 0; i < sizeof geo_tags / sizeof *geo_tags; i++)
        if (wpx_find_item(items, WPX_ITEM_TAG, geo_tags[i]).bytes.data)
            return true;
    return false;
}

bool wpx_has_map_tags(wpx_bytes items) {
    return wpx_has_geo_tags(items) ||
           wpx_find_item(items, WPX_ITEM_TAG, WPX_TAG_GDAL_METADATA).bytes.data;
}

static size_t count_doubles(wpx_item tag) {
    return tag.type == TIFF_DOUBLE ? tag.bytes.size / sizeof(double) : 0;
}

/* After a header of four shorts, each key is its id, a tag, a count and its value. */
static bool pixels_are_points(const wpx_encoding *encoding) {
    wpx_bytes keys = wpx_source_tag(encoding, WPX_TAG_GEO_KEYS).bytes;
    for (size_t at = 8; at < keys.size; at += 8)
        if (wpx_number_at(keys, at, 2, WPX_HOST_IS_BIG_ENDIAN) == RASTER_TYPE_KEY)
            return wpx_number_at(keys, at + 6, 2, WPX_HOST_IS_BIG_ENDIAN) == PIXEL_IS_POINT;
    return false;
}

/* A whole number is a pixel's centre, or else its corner, which a flip makes the far one. */
static raster_map map_of(const wpx_encoding *encoding, bool are_points) {
    const wpx_source *source = &encoding->source;
    wpx_placement place = wpx_place(source->orientation, source->width, source->height, 0, 0);
    raster_map map = {.column[2] = (double)place.column[2], .row[2] = (double)place.row[2]};
    map.column[2] += !are_points && place.column[0] + place.column[1] < 0;
    map.row[2] += !are_points && place.row[0] + place.row[1] < 0;
    for (int axis = 0; axis < 2; axis++) {
        wpx_spacing spacing = wpx_spacing_of(encoding, axis);
        double start = spacing.start + (are_points ? (spacing.step - 1) / 2 : 0);
        map.column[axis] = (double)place.column[axis] * spacing.step;
        map.row[axis] = (double)place.row[axis] * spacing.step;
        map.column[2] += (double)place.column[axis] * start;
        map.row[2] += (double)place.row[axis] * start;
    }
    return map;
}

static bool is_upright(const raster_map *map) {
    return map->column[0] > 0 && map->row[1] > 0;
}

static bool is_shift(const raster_map *map) {
    return map->column[0] == 1 && map->row[1] == 1;
}

/* Adds a copy of the tag for the caller to change. */
static double *keep_doubles(wpx_encoding *encoding, wpx_item tag) {
    uint8_t *room =
        wpx_reserve_item(&encoding->kept, WPX_ITEM_TAG, tag.key, tag.type, tag.bytes.size);
    return room ? memcpy(room, tag.bytes.data, tag.bytes.size) : NULL;
}

/* Returns false if it cannot follow. */
static bool keep_pixel_scale(wpx_encoding *encoding, wpx_item scales, const raster_map *map) {
    bool has_both = count_doubles(scales) >= 2;
    if (!is_upright(map) || (!has_both && !is_shift(map)))
        return false;
    double *scale = keep_doubles(encoding, scales);
    if (scale && has_both) {
        scale[0] *= map->column[0];
        scale[1] *= map->row[1];
    }
    return true;
}

static void keep_matrix(wpx_encoding *encoding, uint32_t key, const double *source,
                        const raster_map *map) {
    double matrix[MATRIX];
    for (double *row = memcpy(matrix, source, sizeof matrix); row < matrix + MATRIX; row += 4) {
        double across = row[0];
        double down = row[1];
        row[0] = across * map->column[0] + down * map->row[0];
        row[1] = across * map->column[1] + down * map->row[1];
        row[3] += across * map->column[2] + down * map->row[2];
    }
    wpx_add_tag(&encoding->kept, key, TIFF_DOUBLE, matrix, sizeof matrix);
}

/* A pixel scale cannot say that the axes are turned, so a matrix takes its place. */
static void keep_grid(wpx_encoding *encoding, wpx_item scales, const double *tie,
                      const raster_map *map) {
    const double *scale = (const double *)scales.bytes.data;
    if (keep_pixel_scale(encoding, scales, map)) {
        double moved[TIE_POINT];
        memcpy(moved, tie, sizeof moved);
        moved[3] += (map->column[2] + (map->column[0] - 1) * tie[0]) * scale[0];
        moved[4] -= (map->row[2] + (map->row[1] - 1) * tie[1]) * scale[1];
        wpx_add_tag(&encoding->kept, WPX_TAG_TIE_POINTS, TIFF_DOUBLE, moved, sizeof moved);
        return;
    }
    double matrix[MATRIX] = {[MATRIX - 1] = 1};
    for (size_t axis = 0; axis < 3; axis++) {
        double step = axis < count_doubles(scales) ? scale[axis] : 0;
        matrix[5 * axis] = axis == 1 ? -step : step;
        matrix[4 * axis + 3] = tie[3 + axis] - tie[axis] * matrix[5 * axis];
    }
    keep_matrix(encoding, WPX_TAG_MATRIX, matrix, map);
}

/* Ground control points stay where they are on the earth, and move in the raster. */
static void keep_control_points(wpx_encoding *encoding, wpx_item ties, const raster_map *map) {
    double *points = keep_doubles(encoding, ties);
    double area = map->column[0] * map->row[1] - map->column[1] * map->row[0];
    for (size_t i = 0; points && i + TIE_POINT <= count_doubles(ties); i += TIE_POINT) {
        double column = points[i] - map->column[2];
        double row = points[i + 1] - map->row[2];
        points[i] = (map->row[1] * column - map->column[1] * row) / area;
        points[i + 1] = (map->column[0] * row - map->row[0] * column) / area;
    }
}

/* They count from the first pixel's centre, whatever the raster's type. */
static void keep_coefficients(wpx_encoding *encoding, wpx_item tag) {
    raster_map map = map_of(encoding, true);
    double *values = keep_doubles(encoding, tag);
    if (!values)
        return;
    values[RPC_ROW_OFFSET] = (values[RPC_ROW_OFFSET] - map.row[2]) / map.row[1];
    values[RPC_COLUMN_OFFSET] = (values[RPC_COLUMN_OFFSET] - map.column[2]) / map.column[0];
    values[RPC_ROW_SCALE] /= map.row[1];
    values[RPC_COLUMN_SCALE] /= map.column[0];
}

/* Returns false for a tag that cannot follow. */
static bool keep_moved(wpx_encoding *encoding, wpx_item tag, const raster_map *map) {
    wpx_item scales = wpx_source_tag(encoding, WPX_TAG_PIXEL_SCALE);
    size_t tie_count = count_doubles(wpx_source_tag(encoding, WPX_TAG_TIE_POINTS));
    bool is_grid = count_doubles(scales) >= 2 &&
                   (tie_count == TIE_POINT || (tie_count > TIE_POINT && !is_upright(map)));
    const double *values = (const double *)tag.bytes.data;
    size_t count = count_doubles(tag);
    if (tag.key == WPX_TAG_PIXEL_SCALE)
        return is_grid || keep_pixel_scale(encoding, tag, map);
    if (tag.key == WPX_TAG_TIE_POINTS && is_grid) {
        keep_grid(encoding, scales, values, map);
    } else if (tag.key == WPX_TAG_TIE_POINTS && count >= TIE_POINT) {
        keep_control_points(encoding, tag, map);
    } else if ((tag.key == WPX_TAG_MATRIX || tag.key == WPX_TAG_OLD_MATRIX) && count == MATRIX) {
        keep_matrix(encoding, tag.key, values, map);
    } else if (tag.key == WPX_TAG_RPC && count == RPC && is_upright(map)) {
        keep_coefficients(encoding, tag);
    } else {
        return false;
    }
    return true;
}

void wpx_keep_georeferencing(wpx_encoding *encoding) {
    bool is_tiff = wpx_output_holds(encoding, WPX_HOLDS_TAGS);
    bool can_keep = wpx_knows_places(encoding) && is_tiff;
    raster_map map = map_of(encoding, pixels_are_points(encoding));
    bool is_in_place = is_shift(&map) && map.column[2] == 0 && map.row[2] == 0;
    for (size_t i = 0; i < sizeof geo_tags / sizeof *geo_tags; i++) {
        wpx_item tag = wpx_source_tag(encoding, geo_tags[i]);
        bool is_projection = tag.key >= WPX_TAG_GEO_KEYS && tag.key <= WPX_TAG_GEO_TEXT;
        if (!tag.bytes.data)
            continue;
        if (can_keep && (is_in_place || is_projection))
            wpx_add_item(&encoding->kept, tag);
        else if (!can_keep || !keep_moved(encoding, tag, &map))
            encoding->losses |= is_tiff ? WPX_LOSS_MOVED_MAP : WPX_LOSS_GEOREFERENCING;
    }
}
