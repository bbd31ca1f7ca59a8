/* A trace's lines, and the folding of its loops. */
#include "doctor/heap.h"
#include "doctor/trace/reader.h"
#include "doctor/trace/writer.h"
#include "support/suite.h"

enum {
    MOST_IDS = 2 * TRACE_WINDOW
};

static uint64_t random_number(void) {
    uint64_t high = random_bits();
    uint64_t bits = high << 32 | random_bits();
    const uint64_t choices[] = {0, UINT64_MAX, bits >> random_between(0, 63)};
    return choices[random_between(0, 2)];
}

static void *random_items(size_t count, size_t size) {
    uint64_t *numbers = zeroed(count, size);
    for (size_t i = 0; i < count * size / sizeof *numbers; i++)
        numbers[i] = random_number();
    return numbers;
}

static void assert_same_record(const record *got, const record *expected) {
    assert_int_equal(got->kind, expected->kind);
    assert_string_equal(got->text, expected->text);
#define X(name, hexadecimal) assert_int_equal(got->name, expected->name);
    RECORD_NUMBERS(X)
#undef X
#define X(name, type, hexadecimal)                                                                 \
    assert_int_equal(got->name.count, expected->name.count);                                       \
    assert_memory_equal(got->name.items, expected->name.items, got->name.count * sizeof(type));
    RECORD_LISTS(X)
#undef X
}

TEST(every_field_survives_its_line) {
    const char *texts[] = {"", "f(int, char*)", " | a | b=1 ", "%s%n", "\t\xc3\xa9\xff", " "};
    for (int i = 0; i < repeats(1000); i++) {
        record made = {(record_kind)random_between(0, RECORD_END), .text = texts[i % COUNT(texts)]};
#define X(name, hexadecimal) made.name = random_number();
        RECORD_NUMBERS(X)
#undef X
#define X(name, type, hexadecimal)                                                                 \
    made.name.count = random_between(0, 5);                                                        \
    made.name.items = random_items(made.name.count, sizeof(type));
        RECORD_LISTS(X)
#undef X
        char *line = format_record(&made);
        record parsed;
        assert_null(parse_record(line, &parsed));
        assert_same_record(&parsed, &made);
        release_lists(&parsed);
        release_lists(&made);
        free(line);
    }
}

TEST(a_line_is_as_documented) {
    char *line = format_record(&(record){RECORD_LAUNCH, "a\nb\r", .site = 2, .stream = 255,
                                         .writes = {(run[]){{4096, 9, 5, 16}, {0, 1, 1, 0}}, 2}});
    assert_string_equal(line, "launch site=2 stream=0xff writes=0x1000:9:5:16,0:1:1:0 | a b ");
    free(line);
}

TEST(malformed_lines_are_refused) {
    const char *lines[] = {"",
                           "lunch",
                           "end ",
                           "end status",
                           "end status=",
                           "end status=-1",
                           "end status=1x",
                           "end status=0x",
                           "end status=18446744073709551616",
                           "end state=1",
                           "frames frames=1",
                           "frames frames=1:2,",
                           "frames frames=1:2:3:4",
                           "frames frames=1,2",
                           "frames frames=1::2",
                           "frames frames=1:2 frames=3:4"};
    for (int i = 0; i < COUNT(lines); i++) {
        char *line = formatted("%s", lines[i]);
        record parsed;
        if (!parse_record(line, &parsed))
            fail_msg("\"%s\" was accepted", lines[i]);
        release_lists(&parsed);
        free(line);
    }
}

/* Records that differ only in their ids. */
typedef struct sequence {
    int *ids;
    size_t count;
    uint64_t totals[MOST_IDS]; /* with each record counted `times` times */
} sequence;

static void append(sequence *to, int id, uint64_t times) {
    APPEND(to->ids, to->count) = id;
    to->totals[id] += times;
}

static void collect(void *state, const record *next) {
    assert_in_range(next->id, 0, MOST_IDS - 1);
    assert_true(next->times > 0);
    append(state, (int)next->id, next->times);
}

/* Appends more turns of the loop whose first turn starts at `first`. */
static void loop_back(sequence *to, size_t first, int turns) {
    size_t more = (to->count - first) * turns;
    for (size_t i = 0; i < more; i++)
        append(to, to->ids[first + i], 1);
}

/* NOLINTNEXTLINE(misc-no-recursion) */
static void append_loops(sequence *to, int depth, int kinds, int most_turns) {
    size_t first = to->count;
    for (int parts = random_between(1, 4); parts--;) {
        if (depth && random_between(0, 1))
            append_loops(to, depth - 1, kinds, most_turns);
        else
            append(to, random_between(0, kinds - 1), 1);
    }
    loop_back(to, first, random_between(0, most_turns));
}

typedef struct journey {
    size_t records; /* that the reader gave */
    long bytes;
} journey;

/* What is read is what was written, but for turns left out of long loops, which `times` makes up
 * for. `flush_at` may lie past the end. Frees the sequence. */
static journey write_and_read(sequence *written, size_t flush_at) {
    FILE *file = allocated(tmpfile());
    trace_writer writer = {.file = fileno(file)};
    dprintf(writer.file, TRACE_MAGIC " %d\n", TRACE_VERSION);
    for (size_t i = 0; i < written->count; i++) {
        if (i == flush_at)
            flush_writer(&writer);
        write_record(&writer, &(record){RECORD_LAUNCH, .id = written->ids[i]});
    }
    flush_writer(&writer);
    assert_false(writer.failed);

    sequence read = {0};
    rewind(file);
    assert_null(read_trace(file, collect, &read));
    assert_memory_equal(read.totals, written->totals, sizeof read.totals);
    size_t matched = 0;
    for (size_t i = 0; i < written->count && matched < read.count; i++)
        matched += written->ids[i] == read.ids[matched];
    assert_int_equal(matched, read.count);
    size_t edge = read.count < TRACE_WINDOW ? written->count : TRACE_WINDOW;
    assert_true(read.count >= edge);
    assert_memory_equal(read.ids, written->ids, edge * sizeof(int));
    assert_memory_equal(read.ids + read.count - edge, written->ids + written->count - edge,
                        edge * sizeof(int));
    journey made = {read.count, ftell(file)};
    fclose(file);
    free(read.ids);
    free(written->ids);
    return made;
}

TEST(short_loops_come_back_whole) {
    for (int i = 0; i < repeats(100); i++) {
        sequence written = {0};
        for (int loops = 0; loops < 20; loops++) {
            append_loops(&written, 1, 1 + i % 9, 3); /* at most TRACE_WINDOW records */
            append(&written, 10 + loops, 1);
        }
        assert_int_equal(write_and_read(&written, random_between(0, 1000)).records, written.count);
    }
}

TEST(nested_loops_add_up) {
    for (int i = 0; i < repeats(40); i++) {
        sequence written = {0};
        while (written.count < 2000)
            append_loops(&written, i % 3, 2 + i, i % 3 ? 12 : 500);
        write_and_read(&written, random_between(0, 10000));
    }
}

TEST(a_long_loop_is_short_to_store_and_to_read) {
    const int periods[] = {1, 2, 7, TRACE_WINDOW - 1, TRACE_WINDOW};
    for (int i = 0; i < COUNT(periods); i++) {
        sequence written = {0};
        for (int id = 0; id < periods[i]; id++)
            append(&written, id, 1);
        loop_back(&written, 0, 10000 / periods[i]);
        for (int id = 0; id < periods[i] / 2; id++)
            append(&written, id, 1); /* it stops in the middle of a turn */
        journey made = write_and_read(&written, SIZE_MAX);
        assert_in_range(made.records, TRACE_WINDOW, TRACE_WINDOW + 4 * periods[i]);
        assert_in_range(made.bytes, 1, 60 + 14 * periods[i]);
    }
}

TEST(a_loop_wider_than_the_window_comes_back_whole) {
    sequence written = {0};
    for (int id = 0; id <= TRACE_WINDOW; id++)
        append(&written, id, 1);
    loop_back(&written, 0, 5);
    assert_int_equal(write_and_read(&written, SIZE_MAX).records, written.count);
}

TEST(nothing_follows_a_lost_record) {
    FILE *file = allocated(tmpfile());
    trace_writer writer = {.file = -1};
    write_record(&writer, &(record){.kind = RECORD_PROCESS});
    writer.file = fileno(file);
    write_record(&writer, &(record){.kind = RECORD_WAIT});
    flush_writer(&writer);
    assert_true(writer.failed);
    rewind(file);
    assert_int_equal(fgetc(file), EOF);
    fclose(file);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(every_field_survives_its_line),
                                       CASE(a_line_is_as_documented),
                                       CASE(malformed_lines_are_refused),
                                       CASE(short_loops_come_back_whole),
                                       CASE(nested_loops_add_up),
                                       CASE(a_long_loop_is_short_to_store_and_to_read),
                                       CASE(a_loop_wider_than_the_window_comes_back_whole),
                                       CASE(nothing_follows_a_lost_record)};
    return RUN_SUITE(tests);
}
