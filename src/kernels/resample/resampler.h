/* Resizes an image on the CPU, a band of rows at a time.
 *
 * One pass goes along a group of rows, and the other down a window of them. Between the two, only
 * the latest rows exist. The weights along x are a table, and those along y are made for each row,
 * so memory does not grow with the height. */
#ifndef WPX_KERNELS_RESAMPLE_RESAMPLER_H
#define WPX_KERNELS_RESAMPLE_RESAMPLER_H

#include "core/context.h"
#include "kernels/resample/pixels.h"

enum {
    WPX_MOST_GROUP_ROWS = 16,
    WPX_ROW_SLACK = 256, /* bytes after each row of the scratch, which a pass may touch */
    WPX_U8_VALUES = 256
};

typedef struct wpx_resampler wpx_resampler;

typedef struct wpx_row_group {
    int32_t count;
    /* `in` starts at the first of the resampler's `columns`. Up to the passes' `group_rows`, both
     * repeat their last row. */
    const uint8_t *in[WPX_MOST_GROUP_ROWS];
    uint8_t *out[WPX_MOST_GROUP_ROWS];
} wpx_row_group;

typedef struct wpx_column_pass {
    const uint8_t *const *in;
    wpx_weight *weights; /* with room for one more; the pass may change them */
    int32_t count;
    uint8_t *out; /* may be the destination, so has no slack */
    size_t samples;
} wpx_column_pass;

/* The passes for one kind of sum and one instruction set. */
typedef struct wpx_resample_passes {
    int32_t group_rows;
    size_t (*table_bytes)(const wpx_resampler *resampler);
    void (*fill_table)(const wpx_resampler *resampler, void *table);
    size_t (*scratch_bytes)(const wpx_resampler *resampler); /* optional, for `along` */
    void (*along)(const wpx_resampler *resampler, const wpx_row_group *rows, void *scratch);
    void (*down)(const wpx_resampler *resampler, const wpx_column_pass *pass);
} wpx_resample_passes;

/* What each u8 sample becomes in each channel of a tensor, as the bits of that tensor's type. */
typedef struct wpx_sample_tables {
    uint32_t bits[WPX_MAX_CHANNELS][WPX_U8_VALUES];
} wpx_sample_tables;

struct wpx_resampler {
    const wpx_resizing *how;
    wpx_geometry geometry;
    wpx_path path;
    const wpx_resample_passes *passes;

    /* Planes are resized one by one, as layers of one channel, unless alpha ties them together. */
    int32_t layers;
    int32_t channels;
    wpx_range columns; /* that it reads of the source */
    int32_t width;     /* that it shows */
    int32_t most_taps[WPX_AXES];
    int32_t weight_bits[WPX_AXES];
    wpx_type read_type; /* of the rows that the first pass reads */
    wpx_type between_type;
    wpx_type row_type;   /* that the last pass writes */
    bool only_goes_down; /* since x is unchanged, or that pass does both axes */

    const void *table;
    const wpx_sample_tables *samples; /* for a source of u8 */
};

/* Fills in all but the two tables. */
void wpx_start_resampler(const wpx_resizing *how, const wpx_geometry *geometry, bool is_planar,
                         wpx_path path, wpx_resampler *resampler);

/* Makes the table of weights in memory of that size. Both tables must outlive the resampler. */
size_t wpx_resampler_table_bytes(const wpx_resampler *resampler);
void wpx_fill_resampler(wpx_resampler *resampler, void *table, const wpx_sample_tables *samples);

size_t wpx_resampler_scratch_bytes(const wpx_resampler *resampler);

/* Roughly the bytes that a row of the result costs, as a stage's row_cost. */
int64_t wpx_resampler_row_cost(const wpx_resampler *resampler);

void wpx_fill_sample_tables(const wpx_resizing *how, wpx_type result, wpx_sample_tables *tables);

/* Writes wpx_weight_count weights. */
wpx_window wpx_make_weights(const wpx_resampler *resampler, int which, int32_t pixel,
                            wpx_weight *weights);

/* Some rows of the result. */
typedef struct wpx_resample_band {
    const wpx_resampler *resampler;
    const wpx_context *context;
    wpx_source source;
    wpx_planes dst;
    wpx_range rows;
    uint8_t *scratch; /* starts on a cache line */
    bool continues;   /* the last band with this scratch ended where this one begins */
} wpx_resample_band;

void wpx_resample_rows(const wpx_resample_band *band);

/* The two ends of the passes. `layer` is 0 unless the resampler has several. */

/* The resampler's columns of a source row: where they lie, or converted into `room`. */
const uint8_t *wpx_read_source_row(const wpx_resample_band *band, int32_t layer, int32_t y,
                                   uint8_t *room);
bool wpx_reads_in_place(const wpx_resample_band *band);

/* Where the last pass can write its row straight into the destination; otherwise NULL. */
uint8_t *wpx_row_in_place(const wpx_resample_band *band, int32_t layer, int32_t y);
void wpx_write_result_row(const wpx_resample_band *band, int32_t layer, int32_t y,
                          const uint8_t *row);
void wpx_write_padding(const wpx_resample_band *band, int32_t y);

/* For the rows that must be converted. */
void wpx_read_source_row_simd(const wpx_resample_band *band, int32_t layer, int32_t y,
                              uint8_t *room);
void wpx_write_result_row_simd(const wpx_resample_band *band, int32_t layer, int32_t y,
                               const uint8_t *row);

/* Whether a result's row has its samples in the destination's order. */
static inline bool wpx_keeps_order(const wpx_resample_band *band) {
    const wpx_resampler *resampler = band->resampler;
    return !resampler->how->swaps_red_and_blue && !resampler->geometry.flips &&
           band->dst.first.channels == resampler->channels;
}

typedef struct wpx_sample_run {
    uint8_t *first;
    int64_t step;
} wpx_sample_run;

/* Where the destination has a channel's samples from the column `x` on, before any flip. */
static inline wpx_sample_run wpx_result_run(const wpx_resample_band *band, int32_t x, int32_t y,
                                            int32_t channel) {
    const wpx_geometry *geometry = &band->resampler->geometry;
    int64_t step = wpx_pixel_bytes(&band->dst.first);
    return (wpx_sample_run){
        wpx_sample_at(&band->dst, geometry->flips ? geometry->size[WPX_X] - 1 - x : x, y, channel),
        geometry->flips ? -step : step};
}

/* The plain table: a window for each shown column, then most_taps weights for each. */
size_t wpx_plain_table_bytes(const wpx_resampler *resampler);
void wpx_fill_plain_table(const wpx_resampler *resampler, void *table);

static inline const wpx_weight *wpx_plain_weights(const wpx_resampler *resampler, int32_t column) {
    const wpx_window *windows = resampler->table;
    return (const wpx_weight *)(windows + resampler->width) +
           (int64_t)column * resampler->most_taps[WPX_X];
}

extern const wpx_resample_passes wpx_reference_passes, wpx_nearest_passes, wpx_linear_passes_simd,
    wpx_halving_passes_simd, wpx_fixed_passes_simd, wpx_fixed_passes_avx512, wpx_real_passes_simd,
    wpx_real_passes_avx512;

#endif
