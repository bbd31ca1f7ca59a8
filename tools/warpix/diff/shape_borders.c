/* Differences in a frame round an interior that matches. */
#include <inttypes.h>

#include "diff/recognizers.h"

enum {
    LEFT,
    RIGHT,
    TOP,
    BOTTOM,
    SIDES
};

typedef struct frame {
    int64_t widths[SIDES];
    int64_t pixels[SIDES]; /* that differ, corners aside */
    int64_t black;         /* of all that differ, those whose colour is 0 in got */
    int64_t all;
} frame;

/* How deep the deepest difference lies. Stops early beyond `most`. */
static int64_t frame_width(const diff_comparison *pair, diff_level level, int64_t most) {
    int64_t width = 0;
    for (int64_t y = 0; y < pair->height && width <= most; y++)
        for (int64_t x = 0; x < pair->width; x++)
            if (diff_level_at(pair, x, y) >= level)
                width = diff_max(width, diff_min(diff_min(x + 1, pair->width - x),
                                                 diff_min(y + 1, pair->height - y)));
    return width;
}

static void count_pixel(const diff_comparison *pair, int64_t x, int64_t y, int64_t width,
                        frame *found) {
    const int64_t depths[SIDES] = {x + 1, pair->width - x, y + 1, pair->height - y};
    int side = 0;
    int near_sides = 0;
    for (int i = 0; i < SIDES; i++)
        if (depths[i] <= width) {
            side = i;
            near_sides++;
        }
    if (near_sides == 1) {
        found->widths[side] = diff_max(found->widths[side], depths[side]);
        found->pixels[side]++;
    }
    bool is_black = true;
    for (int c = 0; c < pair->got.channels - diff_has_alpha(&pair->got); c++)
        is_black &= diff_at(&pair->got, (diff_place){x, y, c}) == 0;
    found->black += is_black;
    found->all++;
}

/* A stray pixel or two near the edge are no border. */
static bool is_affected(const diff_comparison *pair, const frame *found, int side) {
    int64_t length = side == LEFT || side == RIGHT ? pair->height : pair->width;
    return found->pixels[side] >= diff_max(3, length / 20) &&
           found->pixels[side] * 50 >= found->widths[side] * length;
}

static void describe(const frame *found, int64_t width, diff_shapes *shapes) {
    static const char *const names[SIDES] = {"left", "right", "top", "bottom"};
    bool is_unwritten = found->black == found->all;
    diff_add_shape(shapes,
                   is_unwritten ? "The border is 0: the kernel skips pixels whose window would "
                                  "leave the picture."
                                : "The two sides treat pixels beyond the edge differently: zero, "
                                  "replicate, reflect or wrap.",
                   "Write every pixel, with one border rule on both sides; OpenCV's default is "
                   "reflect101.",
                   "borders only: %" PRId64 " pixel%s wide", width, diff_plural(width));
    bool is_even = true;
    for (int side = 0; side < SIDES; side++)
        is_even &= found->widths[side] == width;
    for (int side = 0; side < SIDES && !is_even; side++)
        diff_extend_title(shapes, "%s%s %" PRId64 "%s", side == LEFT ? " (" : ", ", names[side],
                          found->widths[side], side == BOTTOM ? ")" : "");
}

static bool find_at_level(const diff_comparison *pair, diff_level level, diff_shapes *shapes) {
    int64_t most = diff_min(pair->width, pair->height) / 4;
    int64_t width = frame_width(pair, level, most);
    if (width > most)
        return false;
    frame found = {0};
    for (int64_t y = 0; y < pair->height; y++)
        for (int64_t x = 0; x < pair->width; x++)
            if (diff_level_at(pair, x, y) >= level)
                count_pixel(pair, x, y, width, &found);
    int affected = 0;
    for (int side = 0; side < SIDES; side++)
        affected += is_affected(pair, &found, side);
    if (affected >= 2)
        describe(&found, width, shapes);
    return affected >= 2;
}

/* A filter's outer taps change little, so the width is truest with the slight differences in. */
void diff_find_borders(const diff_evidence *evidence, diff_shapes *shapes) {
    if (!find_at_level(evidence->pair, DIFF_SLIGHT, shapes))
        find_at_level(evidence->pair, DIFF_CLEAR, shapes);
}
