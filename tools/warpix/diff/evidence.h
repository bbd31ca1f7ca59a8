/* How a guess earns its name. A guess predicts got's samples from expected's. It is tried on a few
 * thousand samples, where most fail at once, and the best of a kind is then held to every one. */
#ifndef WPX_DIFF_EVIDENCE_H
#define WPX_DIFF_EVIDENCE_H

#include "diff/compare.h"

#define DIFF_PROBES 2048

typedef struct diff_evidence {
    const diff_comparison *pair;
    /* Samples of got that clearly differ, in no order. With different sizes, any samples. */
    diff_place witnesses[DIFF_PROBES];
    int witness_count;
    diff_place probes[DIFF_PROBES]; /* from all over got */
} diff_evidence;

typedef struct diff_prediction {
    float value;
    float low; /* the range that rounding allows */
    float high;
} diff_prediction;

typedef struct diff_guess diff_guess;

/* False where the guess says nothing, as in padding. */
typedef bool diff_predictor(const diff_comparison *pair, const diff_guess *guess, diff_place at,
                            diff_prediction *prediction);

/* Each predictor uses the fields that it needs. */
struct diff_guess {
    diff_predictor *predict;
    int variant;
    int64_t step; /* a pitch, or a number of channels */
    int64_t dx, dy;
    int order[4];
    float amount;
    bool spares_alpha;
};

/* Witnesses that all have one value are explained by too many guesses. */
typedef enum diff_variety {
    DIFF_VARIED_IN_A_CHANNEL,
    DIFF_VARIED_AT_ALL,
    DIFF_ANY_VALUES
} diff_variety;

/* Start one with `evidence` and `variety` alone. */
typedef struct diff_search {
    const diff_evidence *evidence;
    diff_variety variety;
    diff_guess best;
    double best_error;
    int64_t work;
} diff_search;

void diff_gather_evidence(const diff_comparison *pair, diff_evidence *evidence);

/* Of equally good guesses the earliest stays, so try the simplest first. False once the search has
 * used up its work, which happens on pictures so plain that thousands of guesses fit. */
bool diff_try(diff_search *search, const diff_guess *guess);

/* Whether there is a best guess, and it holds for every sample that it predicts. */
bool diff_confirm(const diff_search *search);

static inline bool diff_predict_value(const diff_comparison *pair, float value,
                                      diff_prediction *prediction) {
    *prediction = (diff_prediction){value, value - (float)pair->slack, value + (float)pair->slack};
    return true;
}

static inline bool diff_predict_from(const diff_comparison *pair, diff_place source,
                                     diff_prediction *prediction) {
    return diff_is_inside(&pair->expected, source) &&
           diff_predict_value(pair, diff_at(&pair->expected, source), prediction);
}

static inline bool diff_predict_from_index(const diff_comparison *pair, int64_t index,
                                           diff_prediction *prediction) {
    return index < diff_samples(&pair->expected) &&
           diff_predict_value(pair, diff_sample(&pair->expected, index), prediction);
}

#endif
