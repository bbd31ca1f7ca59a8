/* Chooses the CPU's passes for an image, and makes their weights. */
#include "kernels/resample/resampler.h"

#include "cpu/features.h"

static const wpx_resample_passes *choose_passes(const wpx_geometry *geometry, wpx_path path) {
    wpx_sum_kind sum = geometry->sum;
    if (sum == WPX_NO_SUM)
        return &wpx_nearest_passes;
#ifdef WPX_HAS_SIMD
    if (path != WPX_PATH_REFERENCE && sum == WPX_LINEAR_SUM)
        return wpx_halves(geometry) ? &wpx_halving_passes_simd : &wpx_linear_passes_simd;
#ifdef __x86_64__
    if (path == WPX_PATH_AVX512)
        return sum == WPX_FIXED_SUM ? &wpx_fixed_passes_avx512 : &wpx_real_passes_avx512;
#endif
    if (path != WPX_PATH_REFERENCE)
        return sum == WPX_FIXED_SUM ? &wpx_fixed_passes_simd : &wpx_real_passes_simd;
#endif
    (void)path;
    return &wpx_reference_passes;
}

static int32_t find_weight_bits(const wpx_resizing *how, const wpx_geometry *geometry, int which) {
    if (!wpx_has_short_weights(how, geometry))
        return WPX_FIXED_WEIGHT_BITS;
    double largest = 0;
    for (int32_t i = 0; i < geometry->axes[which].scaled; i++)
        largest = fmax(largest, wpx_largest_weight(how, geometry, which, i));
    return wpx_short_weight_bits(largest);
}

void wpx_start_resampler(const wpx_resizing *how, const wpx_geometry *geometry, bool is_planar,
                         wpx_path path, wpx_resampler *resampler) {
    const wpx_scaling *x = &geometry->axes[WPX_X];
    wpx_sum_kind sum = geometry->sum;
    if (sum == WPX_LINEAR_SUM || (sum == WPX_FIXED_SUM && !wpx_cpu_has_vnni()))
        path = wpx_without_avx512(path);
    bool has_layers = is_planar && !geometry->weighs_by_alpha;
    bool is_real = sum != WPX_NO_SUM && sum != WPX_FIXED_SUM && sum != WPX_LINEAR_SUM;
    wpx_type row_type = is_real ? WPX_TYPE_F32 : how->type;
    *resampler = (wpx_resampler){how,
                                 *geometry,
                                 path,
                                 choose_passes(geometry, path),
                                 .layers = has_layers ? how->channels : 1,
                                 .channels = has_layers ? 1 : how->channels,
                                 .columns = wpx_shows_anything(geometry)
                                                ? wpx_source_range(how, geometry, WPX_X, x->shown)
                                                : x->shown,
                                 .width = x->shown.end - x->shown.begin,
                                 .row_type = row_type,
                                 .between_type = sum == WPX_LINEAR_SUM ? WPX_TYPE_U16 : row_type};
    resampler->only_goes_down =
        !resampler->passes->along || (x->is_unchanged && sum != WPX_LINEAR_SUM);
    /* The vector pass along a row widens integers itself, once it has transposed them. */
    bool widens =
        path != WPX_PATH_REFERENCE && !resampler->only_goes_down && !geometry->y_goes_first &&
        (how->type == WPX_TYPE_U8 || (how->type == WPX_TYPE_U16 && !geometry->weighs_by_alpha));
    resampler->read_type = widens ? how->type : row_type;
    for (int i = 0; i < WPX_AXES; i++) {
        const wpx_scaling *axis = &geometry->axes[i];
        resampler->most_taps[i] = wpx_most_taps(how, axis->shrink, axis->length);
        resampler->weight_bits[i] = find_weight_bits(how, geometry, i);
    }
}

size_t wpx_resampler_table_bytes(const wpx_resampler *resampler) {
    return resampler->only_goes_down ? 0 : resampler->passes->table_bytes(resampler);
}

void wpx_fill_resampler(wpx_resampler *resampler, void *table, const wpx_sample_tables *samples) {
    if (!resampler->only_goes_down)
        resampler->passes->fill_table(resampler, table);
    resampler->table = table;
    resampler->samples = samples;
}

int64_t wpx_resampler_row_cost(const wpx_resampler *resampler) {
    const int32_t *taps = resampler->most_taps;
    double rows = fmin(resampler->geometry.axes[WPX_Y].shrink, taps[WPX_Y]);
    double samples = (double)resampler->width * resampler->how->channels;
    return (int64_t)(samples * wpx_sample_bytes(resampler->row_type) *
                     (rows * taps[WPX_X] + taps[WPX_Y]));
}

wpx_window wpx_make_weights(const wpx_resampler *resampler, int which, int32_t pixel,
                            wpx_weight *weights) {
    const wpx_resizing *how = resampler->how;
    const wpx_geometry *geometry = &resampler->geometry;
    wpx_tap_run run = wpx_find_taps(how, geometry, which, pixel);
    int32_t count = wpx_weight_count(geometry, run.window);
    double total = 0;
    for (int32_t k = 0; k < count; k++) {
        weights[k].precise = wpx_raw_weight(how, geometry, which, &run, k);
        total += weights[k].precise;
    }
    for (int32_t k = 0; k < count; k++)
        weights[k] = wpx_store_weight(geometry->sum,
                                      wpx_normal_weight(how, geometry, weights[k].precise, total),
                                      resampler->weight_bits[which]);
    return run.window;
}

size_t wpx_plain_table_bytes(const wpx_resampler *resampler) {
    return resampler->width *
           (sizeof(wpx_window) + (size_t)resampler->most_taps[WPX_X] * sizeof(wpx_weight));
}

void wpx_fill_plain_table(const wpx_resampler *resampler, void *table) {
    wpx_window *windows = table;
    wpx_weight *weights = (wpx_weight *)(windows + resampler->width);
    int32_t first = resampler->geometry.axes[WPX_X].shown.begin;
    for (int32_t x = 0; x < resampler->width; x++, weights += resampler->most_taps[WPX_X]) {
        windows[x] = wpx_make_weights(resampler, WPX_X, first + x, weights);
        windows[x].first -= resampler->columns.begin;
    }
}

void wpx_fill_sample_tables(const wpx_resizing *how, wpx_type result, wpx_sample_tables *tables) {
    for (int32_t c = 0; c < how->channels; c++) {
        for (int32_t value = 0; value < WPX_U8_VALUES; value++) {
            tables->bits[c][value] = 0;
            wpx_store_sample((uint8_t *)&tables->bits[c][value], 0, result,
                             wpx_normalise(how, c, (float)value));
        }
    }
}
