/* The doctor's sets of bytes, against a flag for each byte. */
#include "doctor/rules/spans.h"
#include "doctor/trace/record.h"
#include "support/suite.h"

enum {
    BYTES = 300
};

typedef struct bitmap {
    bool has[BYTES];
} bitmap;

static void mark(bitmap *map, int begin, int end) {
    for (int at = begin; at < end; at++)
        map->has[at] = true;
}

/* From pieces that may be empty, touch, overlap or nest. */
static spans random_set(bitmap *map) {
    spans set = {0};
    int step = 1 << random_between(1, 9);
    int longest = 1 << random_between(0, 5);
    *map = (bitmap){0};
    for (int at = random_between(0, step); at + longest <= BYTES; at += random_between(0, step)) {
        int end = at + random_between(0, longest);
        append_span(&set, at, end);
        mark(map, at, end);
    }
    return set;
}

static void assert_holds(spans set, const bitmap *map) {
    size_t count = 0;
    uint64_t size = 0;
    uint64_t longest = 0;
    uint64_t first = 0;
    uint64_t last = 0;
    for (uint64_t at = 0; at < BYTES; at++) {
        uint64_t begin = at;
        while (at < BYTES && map->has[at])
            at++;
        if (at == begin)
            continue;
        assert_true(count < set.count);
        assert_int_equal(set.items[count].begin, begin);
        assert_int_equal(set.items[count].end, at);
        first = count++ ? first : begin;
        last = at;
        size += at - begin;
        longest = at - begin > longest ? at - begin : longest;
    }
    assert_int_equal(set.count, count);
    assert_int_equal(size_of(set), size);
    assert_int_equal(longest_span(set), longest);
    assert_int_equal(begin_of(set), first);
    assert_int_equal(end_of(set), last);
}

TEST(pairs_of_sets) {
    for (int i = 0; i < repeats(3000); i++) {
        bitmap in_a, in_b, in_both, only_in_a;
        spans a = random_set(&in_a);
        spans b = random_set(&in_b);
        for (int at = 0; at < BYTES; at++) {
            in_both.has[at] = in_a.has[at] && in_b.has[at];
            only_in_a.has[at] = in_a.has[at] && !in_b.has[at];
        }
        spans both = both_of(a, b);
        spans rest = without(a, b);
        assert_holds(both, &in_both);
        assert_holds(rest, &only_in_a);
        assert_int_equal(shared_size(a, b), size_of(both));
        assert_holds(a, &in_a);
        assert_holds(b, &in_b);
        free_spans(&a);
        free_spans(&b);
        free_spans(&both);
        free_spans(&rest);
    }
}

TEST(a_history_of_changes) {
    spans set = {0};
    bitmap expected = {0};
    for (int i = 0; i < repeats(5000); i++) {
        bitmap map;
        spans change = random_set(&map);
        bool adds = random_between(0, 1);
        (adds ? add_spans : remove_spans)(&set, change);
        for (int at = 0; at < BYTES; at++)
            expected.has[at] = map.has[at] ? adds : expected.has[at];
        assert_holds(set, &expected);
        free_spans(&change);
    }
    free_spans(&set);
}

TEST(rectangles) {
    for (int i = 0; i < repeats(2000); i++) {
        int begin = random_between(0, 40);
        int width = random_between(0, 20);
        int rows = random_between(0, 10);
        int stride = random_between(0, 24);
        bitmap map = {0};
        for (int row = 0; row < rows; row++)
            mark(&map, begin + row * stride, begin + row * stride + width);
        spans set = rectangle(begin, width, rows, stride);
        assert_holds(set, &map);
        assert_int_equal(stride_of(set), rows >= 3 && width && stride > width ? stride : 0);
        free_spans(&set);
    }
}

TEST(too_many_rows_become_one_span) {
    spans set = rectangle(5, 3, MOST_SPANS + 1, 8);
    assert_int_equal(set.count, 1);
    assert_int_equal(begin_of(set), 5);
    assert_int_equal(end_of(set), 5 + 8 * MOST_SPANS + 3);
    free_spans(&set);
}

TEST(a_long_set_loses_only_its_smallest_gaps) {
    spans set = {0};
    spans parts[6];
    const uint64_t part_bytes = 1 << 24;
    for (int i = 0; i < COUNT(parts); i++) {
        parts[i] = rectangle(i * part_bytes, 2, MOST_SPANS, i % 2 ? 100 : 5);
        add_spans(&set, parts[i]);
        assert_true(set.count <= 4 * (size_t)MOST_SPANS);
    }
    for (int i = 0; i < COUNT(parts); i++) {
        span whole = {i * part_bytes, (i + 1) * part_bytes};
        assert_int_equal(shared_size(set, parts[i]), size_of(parts[i]));
        if (i % 2)
            assert_int_equal(shared_size(set, (spans){&whole, 1}), size_of(parts[i]));
        free_spans(&parts[i]);
    }
    free_spans(&set);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(pairs_of_sets), CASE(a_history_of_changes),
                                       CASE(rectangles), CASE(too_many_rows_become_one_span),
                                       CASE(a_long_set_loses_only_its_smallest_gaps)};
    return RUN_SUITE(tests);
}
