/* Mirrored, turned and transposed pictures, with red and blue in either order. */
#include "diff/recognizers.h"

typedef enum transposition {
    UPRIGHT,
    TRANSPOSED,
    WRITTEN_BY_COLUMNS, /* transposed in memory, but with the old width and height */
    READ_BY_COLUMNS
} transposition;

typedef struct flip {
    const char *title;
    transposition transposition;
    bool mirrors_x; /* in expected */
    bool mirrors_y;
    const char *cause;
    const char *fix;
} flip;

#define AXES_CAUSE "x and y are exchanged in an index, or one side stores columns first."
#define AXES_FIX "Index as y * width + x, with x from threadIdx.x."
#define TURN_CAUSE                                                                                 \
    "x and y are exchanged and one runs backwards, or an EXIF orientation was missed."
#define TURN_FIX "Index as y * width + x, and turn both inputs upright alike."

static const flip flips[] = {
    {"flipped vertically (upside down)", UPRIGHT, false, true,
     "One side stores the bottom row first, as OpenGL, BMP and PFM do.",
     "Use row height - 1 - y at that one place."},
    {"flipped horizontally (mirrored left to right)", UPRIGHT, true, false,
     "A column index runs backwards, or the source is a mirrored camera view.",
     "Look for width - 1 - x where x is meant, or the reverse."},
    {"flipped on both axes (turned 180 degrees)", UPRIGHT, true, true,
     "The pixel index runs backwards, or an EXIF orientation was missed.",
     "Look for count - 1 - i where i is meant, or the reverse."},
    {"transposed: x and y are exchanged", TRANSPOSED, false, false, AXES_CAUSE, AXES_FIX},
    {"turned 90 degrees clockwise", TRANSPOSED, false, true, TURN_CAUSE, TURN_FIX},
    {"turned 90 degrees anticlockwise", TRANSPOSED, true, false, TURN_CAUSE, TURN_FIX},
    {"transposed and turned 180 degrees", TRANSPOSED, true, true, TURN_CAUSE, TURN_FIX},
    {"transposed in memory: written at x * height + y", WRITTEN_BY_COLUMNS, false, false,
     AXES_CAUSE, AXES_FIX},
    {"transposed in memory: read from x * height + y", READ_BY_COLUMNS, false, false, AXES_CAUSE,
     AXES_FIX},
};

static bool predict_flipped(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                            diff_prediction *prediction) {
    const flip *how = &flips[guess->variant];
    int64_t width = pair->expected.width;
    int64_t height = pair->expected.height;
    int64_t x = at.x;
    int64_t y = at.y;
    if (how->transposition == TRANSPOSED) {
        x = at.y;
        y = at.x;
    } else if (how->transposition == WRITTEN_BY_COLUMNS) {
        x = (at.y * width + at.x) / height;
        y = (at.y * width + at.x) % height;
    } else if (how->transposition == READ_BY_COLUMNS) {
        x = (at.x * height + at.y) % width;
        y = (at.x * height + at.y) / width;
    }
    diff_place source = {how->mirrors_x ? width - 1 - x : x, how->mirrors_y ? height - 1 - y : y,
                         guess->order[at.channel]};
    return diff_predict_from(pair, source, prediction);
}

static bool suits_sizes(const flip *how, const diff_comparison *pair) {
    if (how->transposition == TRANSPOSED)
        return pair->got.width == pair->expected.height && pair->got.height == pair->expected.width;
    return diff_same_size(&pair->expected, &pair->got);
}

static void try_flips(diff_search *search, diff_guess guess) {
    for (guess.variant = 0; guess.variant < (int)(sizeof flips / sizeof *flips); guess.variant++)
        if (suits_sizes(&flips[guess.variant], search->evidence->pair))
            diff_try(search, &guess);
}

void diff_find_flip(const diff_evidence *evidence, diff_shapes *shapes) {
    diff_search search = {.evidence = evidence};
    try_flips(&search, (diff_guess){predict_flipped, .order = {0, 1, 2, 3}});
    /* Bottom-up formats are often BGR too. */
    if (evidence->pair->got.channels >= 3)
        try_flips(&search, (diff_guess){predict_flipped, .order = {2, 1, 0, 3}});
    if (!diff_confirm(&search))
        return;
    const flip *how = &flips[search.best.variant];
    diff_add_shape(shapes, how->cause, how->fix, "%s%s", how->title,
                   search.best.order[0] == 0 ? "" : ", with red and blue exchanged (BGR)");
}
