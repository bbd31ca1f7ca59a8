/* The recorder's lists of runs: exact while they are short, and honest about what they add. */
#include "doctor/record/run_builder.h"
#include "doctor/rules/spans.h"
#include "support/suite.h"

typedef struct outcome {
    size_t runs;
    uint64_t gap;
} outcome;

static spans spelt_out(const run *runs, size_t count) {
    spans set = {0};
    for (const run *next = runs; next < runs + count; next++) {
        assert_true(next->length && next->count);
        for (uint64_t i = 0; i < next->count; i++) {
            uint64_t begin = next->address + i * next->stride;
            assert_true(!set.count || begin > end_of(set));
            append_span(&set, begin, begin + next->length);
        }
    }
    return set;
}

/* Checks that the runs are the set, with just the gaps of up to the reported size closed. Frees
 * the set. */
static outcome build(spans marked) {
    run_builder builder = {0};
    for (size_t i = 0; i < marked.count; i++) {
        span next = marked.items[i];
        uint64_t head = 1 + random_bits() % (next.end - next.begin); /* marks come in pieces */
        add_span(&builder, next.begin, head);
        if (next.begin + head < next.end)
            add_span(&builder, next.begin + head, next.end - next.begin - head);
    }
    run *runs = NULL;
    size_t count = 0;
    uint64_t gap = finish_runs(&builder, &runs, &count);
    spans got = count ? spelt_out(runs, count) : (spans){0};
    assert_in_range(count, 0, MOST_RUNS);
    assert_in_range(got.count, 0, MOST_SPANS);

    spans expected = {0};
    for (size_t i = 0; i < marked.count; i++) {
        span next = marked.items[i];
        bool is_joined = i && next.begin - end_of(expected) <= gap;
        append_span(&expected, is_joined ? end_of(expected) : next.begin, next.end);
    }
    assert_int_equal(got.count, expected.count);
    assert_int_equal(size_of(got), size_of(expected));
    assert_int_equal(shared_size(got, expected), size_of(expected));
    free(runs);
    free_spans(&got);
    free_spans(&expected);
    free_spans(&marked);
    return (outcome){count, gap};
}

static spans scattered(int count, int longest, int widest_gap) {
    spans set = {0};
    for (uint64_t at = UINT64_C(0x7f0000000000); count--; at = end_of(set)) {
        at += random_between(1, widest_gap);
        append_span(&set, at, at + random_between(1, longest));
    }
    return set;
}

TEST(short_lists_are_exact) {
    assert_int_equal(build((spans){0}).runs, 0);
    assert_int_equal(build(scattered(MOST_RUNS, 100000, 1000)).gap, 0);
    for (int i = 0; i < repeats(300); i++) {
        int count = random_between(1, 500);
        int longest = random_between(1, 4);
        assert_int_equal(build(scattered(count, longest, random_between(1, 4))).gap, 0);
    }
}

TEST(rows_are_one_run) {
    const int heights[] = {1, 2, 3, 600, MOST_SPANS};
    for (int i = 0; i < COUNT(heights); i++) {
        outcome got = build(rectangle(4096, 1000, heights[i], 1024));
        assert_int_equal(got.runs, 1);
        assert_int_equal(got.gap, 0);
    }
}

TEST(rows_far_apart_are_exact) {
    assert_int_equal(build(rectangle(0, 16, 5, UINT64_C(5) << 30)).gap, 0);
}

TEST(too_many_runs_close_gaps) {
    for (int i = 0; i < repeats(20); i++) {
        int widest_gap = 1 << random_between(1, 20);
        outcome got = build(scattered(random_between(3, 8) * MOST_RUNS, 1000, widest_gap));
        assert_in_range(got.gap, 1, 2 * widest_gap);
    }
}

TEST(too_many_spans_close_gaps) {
    assert_in_range(build(scattered(3 * MOST_SPANS, 8, 300)).gap, 1, 600);

    spans one_channel = {0};
    for (uint64_t row = 0; row < 300; row++)
        for (uint64_t at = row * 2048; at < row * 2048 + 1500; at += 3)
            append_span(&one_channel, at, at + 1);
    outcome got = build(one_channel);
    assert_int_equal(got.runs, 1);
    assert_in_range(got.gap, 2, 4); /* so the rows stay apart */
}

TEST(buffers_share_a_list) {
    run *runs = NULL;
    size_t count = 0;
    for (uint64_t i = 1; i <= 5; i++) {
        run_builder builder = {0};
        add_span(&builder, 1000 * i, i);
        add_span(&builder, 1000 * i + 10, i);
        assert_int_equal(finish_runs(&builder, &runs, &count), 0);
    }
    assert_int_equal(count, 5);
    for (uint64_t i = 1; i <= count; i++)
        assert_memory_equal(&runs[i - 1], (&(run){1000 * i, i, 2, 10}), sizeof(run));
    free(runs);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(short_lists_are_exact),     CASE(rows_are_one_run),
        CASE(rows_far_apart_are_exact),  CASE(too_many_runs_close_gaps),
        CASE(too_many_spans_close_gaps), CASE(buffers_share_a_list)};
    return RUN_SUITE(tests);
}
