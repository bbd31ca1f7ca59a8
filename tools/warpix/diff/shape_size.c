/* Pictures of different sizes that hold the same pixels all the same. */
#include <inttypes.h>

#include "diff/recognizers.h"

static bool predict_same_bytes(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                               diff_prediction *prediction) {
    (void)guess;
    return diff_predict_from_index(pair, diff_index(&pair->got, at), prediction);
}

static bool fits(const diff_evidence *evidence, diff_guess guess) {
    diff_search search = {.evidence = evidence};
    diff_try(&search, &guess);
    return diff_confirm(&search);
}

static void describe_same_corner(const diff_comparison *pair, diff_shapes *shapes) {
    const diff_picture *got = &pair->got;
    if (got->width > pair->expected.width && got->height == pair->expected.height)
        diff_add_shape(shapes, "The buffer was saved with its row padding.",
                       "Save only width pixels of each row, or copy with cudaMemcpy2D into a "
                       "packed buffer.",
                       "the pitch taken for the width: the left %" PRId64
                       " columns match, in rows with a pitch of %" PRId64 " bytes",
                       pair->width, diff_row_bytes(got));
    else
        diff_add_shape(shapes, "A size was rounded to whole blocks, or is off by a constant.",
                       "Round only the grid, and keep the picture's own size for the output.",
                       "cropped or padded: the top left %" PRId64 "x%" PRId64 " pixels match",
                       pair->width, pair->height);
}

static void describe_same_bytes(const diff_comparison *pair, diff_shapes *shapes) {
    const diff_picture *got = &pair->got;
    if (got->width == pair->expected.height && got->height == pair->expected.width)
        diff_add_shape(shapes, "Rows and columns were given for width and height, or the reverse.",
                       "Exchange the two where the picture is made or saved.",
                       "width and height exchanged: the bytes are right, in their order");
    else
        diff_add_shape(shapes, "Packed rows were saved with another width, such as a pitch.",
                       "Save with the picture's own width.",
                       "sheared by a wrong width: the bytes are right, but rows of %" PRId64
                       " bytes were read with a pitch of %" PRId64 " bytes",
                       diff_row_bytes(&pair->expected), diff_row_bytes(got));
}

static void find_margin(const diff_evidence *evidence, diff_shapes *shapes) {
    const diff_comparison *pair = evidence->pair;
    int64_t dx = (pair->got.width - pair->expected.width) / 2;
    int64_t dy = (pair->got.height - pair->expected.height) / 2;
    if ((dx || dy) && fits(evidence, (diff_guess){diff_predict_shifted, .dx = dx, .dy = dy}))
        diff_add_shape(shapes, "One side keeps a filter's margin, and the other drops it.",
                       "Give the output the input's size, with a border rule for the edges.",
                       "a margin added or cut: the middle %" PRId64 "x%" PRId64 " pixels match",
                       pair->width, pair->height);
}

void diff_find_size(const diff_evidence *evidence, diff_shapes *shapes) {
    const diff_comparison *pair = evidence->pair;
    diff_find_flip(evidence, shapes);
    if (fits(evidence, (diff_guess){.predict = diff_predict_shifted}))
        describe_same_corner(pair, shapes);
    if (pair->got.width != pair->expected.width &&
        fits(evidence, (diff_guess){.predict = predict_same_bytes}))
        describe_same_bytes(pair, shapes);
    find_margin(evidence, shapes);
}
