/* A part that was never written or never copied: the buffer's tail, or strips on the right and at
 * the bottom. It holds one fill value, or leftovers that have nothing to do with expected. */
#include <inttypes.h>

#include "diff/recognizers.h"

#define LEAST_FILLED 4 /* differing pixels */
#define LEAST_LEFTOVERS 16
#define LEAST_ARRIVED 24

typedef struct rectangle {
    int64_t left, top, right, bottom; /* the last two lie outside */
} rectangle;

typedef struct survey {
    int64_t pixels;
    int64_t differing;
    int64_t unfilled;
    /* For each channel: the count, and sums of e, g, e * e, g * g and e * g. */
    double n[4], e[4], g[4], ee[4], gg[4], eg[4];
} survey;

/* The fill is whatever got's last pixel holds. */
static bool is_fill(const diff_comparison *pair, int64_t index, int channel) {
    float fill = diff_sample(&pair->got, diff_samples(&pair->got) - pair->got.channels + channel);
    return diff_distance(diff_sample(&pair->got, index), fill) <= pair->slack;
}

static bool is_filled(const diff_comparison *pair, int64_t pixel) {
    for (int c = 0; c < pair->got.channels; c++)
        if (!is_fill(pair, pixel * pair->got.channels + c, c))
            return false;
    return true;
}

static void add_pixel(const diff_comparison *pair, int64_t pixel, survey *sum) {
    for (int c = 0; c < pair->got.channels; c++) {
        double e = diff_sample(&pair->expected, pixel * pair->got.channels + c);
        double g = diff_sample(&pair->got, pixel * pair->got.channels + c);
        if (!isfinite(e + g))
            continue;
        sum->n[c]++;
        sum->e[c] += e;
        sum->g[c] += g;
        sum->ee[c] += e * e;
        sum->gg[c] += g * g;
        sum->eg[c] += e * g;
    }
}

static void add_area(const diff_comparison *pair, rectangle area, survey *sum) {
    for (int64_t y = area.top; y < area.bottom; y++)
        for (int64_t x = area.left; x < area.right; x++) {
            int64_t pixel = y * pair->width + x;
            sum->differing += pair->levels[pixel] == DIFF_CLEAR;
            sum->unfilled += sum->unfilled == 0 && !is_filled(pair, pixel);
            /* A prime step is enough for the sums, and falls on every column. */
            if (sum->pixels++ < DIFF_PROBES || pixel % 61 == 0)
                add_pixel(pair, pixel, sum);
        }
}

/* A part that was blurred, or is noisy, still follows expected or stays close to it. */
static bool is_unrelated(const diff_comparison *pair, const survey *sum) {
    double covariance = 0;
    double expected_variance = 0;
    double got_variance = 0;
    double squared_error = 0;
    double squared_expected = 0;
    for (int c = 0; c < pair->got.channels; c++) {
        double n = fmax(sum->n[c], 1);
        covariance += sum->eg[c] - sum->e[c] * sum->g[c] / n;
        expected_variance += sum->ee[c] - sum->e[c] * sum->e[c] / n;
        got_variance += sum->gg[c] - sum->g[c] * sum->g[c] / n;
        squared_error += sum->ee[c] - 2 * sum->eg[c] + sum->gg[c];
        squared_expected += sum->ee[c];
    }
    return 9 * covariance * covariance <= fabs(expected_variance * got_variance) &&
           squared_error * 10 >= squared_expected && got_variance * 4 >= expected_variance;
}

static bool looks_unwritten(const diff_comparison *pair, const survey *sum) {
    if (sum->unfilled == 0)
        return sum->differing >= LEAST_FILLED && sum->differing * 20 >= sum->pixels;
    return sum->differing >= LEAST_LEFTOVERS && sum->differing * 10 >= sum->pixels * 9 &&
           is_unrelated(pair, sum);
}

/* Unrelated pictures can share a few pixels, or a black bar. Before the rest is called leftovers,
 * the `pixels` that arrived, in rows of `width`, must show more than that. */
static bool is_beyond_chance(const diff_comparison *pair, int64_t width, int64_t pixels) {
    for (int64_t i = LEAST_ARRIVED; i < pixels; i++)
        for (int c = 0; c < pair->got.channels; c++)
            if (diff_distance(diff_at(&pair->got, (diff_place){i % width, i / width, c}),
                              diff_sample(&pair->got, c)) > 4 * pair->slack)
                return true;
    return false;
}

static void describe_contents(const diff_comparison *pair, bool has_fill, diff_shapes *shapes) {
    diff_extend_title(shapes, "; the rest %s", has_fill ? "is " : "holds unrelated values");
    if (has_fill)
        diff_extend_with_pixel(shapes, &pair->got, diff_pixels(&pair->got) - 1);
}

/* Samples that match by chance blur where the good bytes end: somewhere from `least` to `most`. */
typedef struct cut {
    int64_t least;
    int64_t most;
    bool has_fill;
} cut;

static bool can_end_at(cut where, int64_t bytes) {
    return bytes > 0 && bytes >= where.least && bytes <= where.most;
}

static const char *cause_of_fraction(const diff_picture *got, int numerator, int denominator) {
    int sample_bytes = diff_sample_bytes(got);
    if (numerator == 1 && denominator == sample_bytes)
        return "A size counts samples, not bytes: sizeof is missing.";
    if (numerator == 1 && denominator == got->channels)
        return "A size counts pixels: the number of channels, or the pixel's sizeof, is missing.";
    if (numerator == 1 && denominator == got->channels * sample_bytes)
        return "A size counts pixels, not bytes: the pixel's sizeof is missing.";
    return "A copy or a launch is too short: a wrong sizeof, channel count or number of pictures.";
}

#define TAIL_FIX                                                                                   \
    "Copy width * height * channels * sizeof(sample) bytes, and launch for every pixel."

static bool describe_fraction(const diff_picture *got, cut where, diff_shapes *shapes) {
    static const int fractions[][2] = {{1, 2}, {1, 3}, {1, 4},  {2, 3}, {3, 4},
                                       {1, 6}, {1, 8}, {1, 12}, {1, 16}};
    int64_t total = diff_row_bytes(got) * got->height;
    for (size_t i = 0; i < sizeof fractions / sizeof *fractions; i++) {
        const int *fraction = fractions[i];
        int64_t bytes = total * fraction[0] / fraction[1];
        if (!can_end_at(where, bytes))
            continue;
        diff_add_shape(shapes, cause_of_fraction(got, fraction[0], fraction[1]), TAIL_FIX,
                       "a missing tail: only the first %" PRId64 " of %" PRId64
                       " bytes arrived (%d/%d)",
                       bytes, total, fraction[0], fraction[1]);
        if (bytes % diff_row_bytes(got) == 0)
            diff_extend_title(shapes, ", so the bottom %" PRId64 " rows are missing",
                              (total - bytes) / diff_row_bytes(got));
        return true;
    }
    return false;
}

static void describe_tail(const diff_comparison *pair, cut where, diff_shapes *shapes) {
    int64_t row_bytes = diff_row_bytes(&pair->got);
    int64_t total = row_bytes * pair->height;
    int64_t rows = where.most / row_bytes;
    int64_t bytes = where.most - where.most % diff_sample_bytes(&pair->got);
    if (can_end_at(where, row_bytes)) {
        diff_add_shape(
            shapes,
            where.has_fill ? "A 2-D kernel was launched with a 1-D grid, or one row was copied."
                           : "A 2-D kernel was launched with a 1-D grid, or the later rows were "
                             "looked for in the wrong place.",
            "Pass dim3 values with both x and y for the grid and the block.",
            "missing rows: only the first row arrived (%" PRId64 " of %" PRId64 " bytes)",
            row_bytes, total);
    } else if (describe_fraction(&pair->got, where, shapes)) {
        /* A round fraction says more than a count of rows. */
    } else if (can_end_at(where, rows * row_bytes)) {
        diff_add_shape(shapes, "The grid's height was rounded down, or a copy is too short.",
                       "Round up, (height + block.y - 1) / block.y, and guard the kernel; check "
                       "the copy's size.",
                       "a missing strip: the bottom %" PRId64 " row%s; the first %" PRId64
                       " of %" PRId64 " bytes arrived (%.1f%%)",
                       pair->height - rows, diff_plural(pair->height - rows), rows * row_bytes,
                       total, 100.0 * rows / pair->height);
    } else {
        diff_add_shape(shapes,
                       "A copy is too short, a 1-D grid was rounded down, or a kernel treats "
                       "pitched buffers as packed and never reaches their end.",
                       TAIL_FIX,
                       "a missing tail: only the first %" PRId64 " of %" PRId64
                       " bytes arrived (%.1f%%)",
                       bytes, total, 100.0 * bytes / total);
    }
    describe_contents(pair, where.has_fill, shapes);
}

static int64_t first_wrong_sample(const diff_comparison *pair) {
    const uint8_t *first = memchr(pair->levels, DIFF_CLEAR, diff_pixels(&pair->got));
    int64_t index = (first - pair->levels) * pair->got.channels;
    while (diff_distance(diff_sample(&pair->expected, index), diff_sample(&pair->got, index)) <=
           pair->slack)
        index++;
    return index;
}

static bool find_tail(const diff_comparison *pair, bool has_fill, diff_shapes *shapes) {
    int channels = pair->got.channels;
    int sample_bytes = diff_sample_bytes(&pair->got);
    int64_t wrong = first_wrong_sample(pair);
    /* The first wrong pixel may have arrived in part. */
    int64_t pixel = wrong / channels + 1;
    int64_t y = pixel / pair->width;
    if (wrong < channels || y == pair->height ||
        (!has_fill && !is_beyond_chance(pair, pair->width, pixel - 1)))
        return false;
    survey sum = {0};
    add_area(pair, (rectangle){pixel % pair->width, y, pair->width, y + 1}, &sum);
    add_area(pair, (rectangle){0, y + 1, pair->width, pair->height}, &sum);
    if (has_fill != (sum.unfilled == 0) || !looks_unwritten(pair, &sum))
        return false;
    int64_t start = has_fill ? wrong : wrong - 3;
    while (has_fill && start > 0 && is_fill(pair, start - 1, (int)((start - 1) % channels)))
        start--;
    cut where = {(start - 1) * sample_bytes + 1, (wrong + 1) * sample_bytes - 1, has_fill};
    describe_tail(pair, where, shapes);
    return true;
}

/* The largest rectangle from the top left that has no clear difference. */
static rectangle largest_good_corner(const diff_comparison *pair) {
    rectangle best = {0};
    int64_t width = pair->width;
    for (int64_t y = 0; y < pair->height; y++) {
        const uint8_t *row = pair->levels + y * pair->width;
        const uint8_t *wrong = memchr(row, DIFF_CLEAR, width);
        if (wrong)
            width = wrong - row;
        if (width * (y + 1) > best.right * best.bottom)
            best = (rectangle){0, 0, width, y + 1};
    }
    return best;
}

static bool is_partly_right(const diff_comparison *pair, rectangle good) {
    for (int64_t y = 0; y < good.bottom; y++)
        if (diff_distance_at(pair, (diff_place){good.right, y, 0}) > pair->slack)
            return false;
    return true;
}

/* A strip at the bottom alone is a tail. */
static bool find_strips(const diff_comparison *pair, diff_shapes *shapes) {
    rectangle good = largest_good_corner(pair);
    int64_t columns = pair->width - good.right;
    int64_t rows = pair->height - good.bottom;
    if (good.right * good.bottom < LEAST_FILLED || columns == 0)
        return false;
    /* A width in bytes can end within a pixel, so the first wrong column need not be all fill. */
    bool ends_in_pixel = columns > 1 && is_partly_right(pair, good);
    survey right = {0};
    survey bottom = {0};
    add_area(pair, (rectangle){good.right + ends_in_pixel, 0, pair->width, good.bottom}, &right);
    add_area(pair, (rectangle){0, good.bottom, pair->width, pair->height}, &bottom);
    if (!looks_unwritten(pair, &right) || (rows > 0 && !looks_unwritten(pair, &bottom)))
        return false;
    bool has_fill = right.unfilled + bottom.unfilled == 0;
    if (!has_fill && !is_beyond_chance(pair, good.right, good.right * good.bottom))
        return false;
    bool is_one_row = good.bottom == 1 && rows > 0;
    diff_add_shape(
        shapes,
        is_one_row ? "A 2-D kernel was launched with a 1-D grid, which is also too short."
                   : "The grid was rounded down or has x and y exchanged, or a 2-D "
                     "copy's width is in pixels instead of bytes.",
        "Round up, (width + block.x - 1) / block.x and likewise for y, and guard the "
        "kernel; give cudaMemcpy2D its width in bytes.",
        "a missing strip: the right %" PRId64 " column%s", columns, diff_plural(columns));
    if (rows > 0)
        diff_extend_title(shapes, " and the bottom %" PRId64 " row%s", rows, diff_plural(rows));
    diff_extend_title(shapes, "; %" PRId64 "x%" PRId64 " pixels arrived", good.right, good.bottom);
    describe_contents(pair, has_fill, shapes);
    return true;
}

/* Leftovers are the weakest evidence: wide strips would pass for a tail of them. */
void diff_find_missing(const diff_evidence *evidence, diff_shapes *shapes) {
    const diff_comparison *pair = evidence->pair;
    if (!find_tail(pair, true, shapes) && !find_strips(pair, shapes))
        find_tail(pair, false, shapes);
}
