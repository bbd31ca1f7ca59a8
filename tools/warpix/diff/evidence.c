#include "diff/evidence.h"

#define LEAST_WITNESSES 8
#define MOST_WORK 12000000 /* predictions in one search */

static diff_place witness_in(const diff_comparison *pair, int64_t pixel, uint64_t *state) {
    int channels = pair->got.channels;
    diff_place at = {pixel % pair->width, pixel / pair->width, (int)diff_random(state, channels)};
    while (diff_distance_at(pair, at) <= pair->slack)
        at.channel = (at.channel + 1) % channels;
    return at;
}

/* One from each of equal runs of the differing pixels, shuffled as they come. */
static void choose_witnesses(diff_evidence *evidence, uint64_t *state) {
    const diff_comparison *pair = evidence->pair;
    int count = (int)diff_min(pair->clear_pixels, DIFF_PROBES);
    int64_t pixel = -1;
    int64_t seen = 0;
    for (int i = 0; i < count; i++) {
        int64_t start = pair->clear_pixels * i / count;
        int64_t end = pair->clear_pixels * (i + 1) / count;
        for (int64_t chosen = start + diff_random(state, end - start); seen <= chosen;)
            seen += pair->levels[++pixel] == DIFF_CLEAR;
        int64_t other = diff_random(state, i + 1);
        evidence->witnesses[i] = evidence->witnesses[other];
        evidence->witnesses[other] = witness_in(pair, pixel, state);
    }
    evidence->witness_count = count;
}

static void scatter(const diff_picture *picture, uint64_t *state, diff_place *places) {
    for (int i = 0; i < DIFF_PROBES; i++) {
        places[i].x = diff_random(state, picture->width);
        places[i].y = diff_random(state, picture->height);
        places[i].channel = (int)diff_random(state, picture->channels);
    }
}

void diff_gather_evidence(const diff_comparison *pair, diff_evidence *evidence) {
    uint64_t state = 0;
    *evidence = (diff_evidence){.pair = pair, .witness_count = DIFF_PROBES};
    scatter(&pair->got, &state, evidence->probes);
    if (diff_same_size(&pair->expected, &pair->got))
        choose_witnesses(evidence, &state);
    else
        scatter(&pair->got, &state, evidence->witnesses);
}

static bool allows(const diff_prediction *prediction, float got) {
    return (got >= prediction->low && got <= prediction->high) ||
           (isnan(got) && isnan(prediction->value));
}

typedef struct tally {
    int count;
    double error;
    float low[4]; /* of each channel's predictions */
    float high[4];
} tally;

static bool holds_at(diff_search *search, const diff_guess *guess, const diff_place *places,
                     int count, tally *sum) {
    const diff_comparison *pair = search->evidence->pair;
    for (int i = 0; i < count; i++) {
        diff_prediction prediction;
        search->work++;
        if (!guess->predict(pair, guess, places[i], &prediction))
            continue;
        float got = diff_at(&pair->got, places[i]);
        if (!allows(&prediction, got))
            return false;
        int channel = search->variety == DIFF_VARIED_IN_A_CHANNEL ? places[i].channel : 0;
        sum->count++;
        sum->error += diff_distance(prediction.value, got);
        if (prediction.value < sum->low[channel])
            sum->low[channel] = prediction.value;
        if (prediction.value > sum->high[channel])
            sum->high[channel] = prediction.value;
    }
    return true;
}

static bool is_varied(const diff_search *search, const tally *sum) {
    for (int c = 0; c < 4; c++)
        if (sum->high[c] - sum->low[c] > 2 * search->evidence->pair->slack)
            return true;
    return search->variety == DIFF_ANY_VALUES;
}

bool diff_try(diff_search *search, const diff_guess *guess) {
    const diff_evidence *evidence = search->evidence;
    tally sum = {.low = {INFINITY, INFINITY, INFINITY, INFINITY},
                 .high = {-INFINITY, -INFINITY, -INFINITY, -INFINITY}};
    if (holds_at(search, guess, evidence->witnesses, evidence->witness_count, &sum) &&
        sum.count >= LEAST_WITNESSES && is_varied(search, &sum) &&
        holds_at(search, guess, evidence->probes, DIFF_PROBES, &sum) &&
        (!search->best.predict || sum.error / sum.count < search->best_error)) {
        search->best = *guess;
        search->best_error = sum.error / sum.count;
    }
    return search->work < MOST_WORK;
}

bool diff_confirm(const diff_search *search) {
    const diff_comparison *pair = search->evidence->pair;
    const diff_guess *guess = &search->best;
    const diff_picture got = pair->got;
    if (!guess->predict)
        return false;
    int64_t index = 0;
    for (int64_t y = 0; y < got.height; y++)
        for (int64_t x = 0; x < got.width; x++)
            for (int c = 0; c < got.channels; c++, index++) {
                diff_prediction prediction;
                if (guess->predict(pair, guess, (diff_place){x, y, c}, &prediction) &&
                    !allows(&prediction, diff_sample(&got, index)))
                    return false;
            }
    return true;
}
