/* The parts of demangled names. */
#include "doctor/heap.h"
#include "doctor/signature.h"
#include "support/suite.h"

static void assert_piece(piece got, const char *expected) {
    char *text = formatted("%.*s", got.length, got.text);
    assert_string_equal(text, expected);
    free(text);
}

TEST(real_signatures) {
    static const struct {
        const char *whole, *function, *bare, *parameters[4];
    } cases[] = {
        {"", "", "", {NULL}},
        {"in_plain_c", "in_plain_c", "in_plain_c", {NULL}},
        {"empty()", "empty", "empty", {NULL}},
        {"voided(int)", "voided", "voided", {"int"}},
        {"void ns::blur<3>(float const*, Size)", "ns::blur<3>", "blur", {"float const*", "Size"}},
        {"(anonymous namespace)::fill(char*)", "(anonymous namespace)::fill", "fill", {"char*"}},
        {"void k<a::B<1, 2>, (Mode)1>(a::B<1, 2>, float (*)(int, int), int (*) [3])",
         "k<a::B<1, 2>, (Mode)1>",
         "k",
         {"a::B<1, 2>", "float (*)(int, int)", "int (*) [3]"}},
        {"void each<main::{lambda(int, int)#1}>(main::{lambda(int, int)#1}, long)",
         "each<main::{lambda(int, int)#1}>",
         "each",
         {"main::{lambda(int, int)#1}", "long"}},
        {"void k<4>(std::enable_if<((4)>(2)), int>::type, float*)",
         "k<4>",
         "k",
         {"std::enable_if<((4)>(2)), int>::type", "float*"}},
        {"void k<4>(Tile<(1)<<(4)>, float*)", "k<4>", "k", {"Tile<(1)<<(4)>", "float*"}},
    };
    for (int i = 0; i < COUNT(cases); i++) {
        assert_piece(function_name(cases[i].whole), cases[i].function);
        assert_piece(bare_name(cases[i].whole), cases[i].bare);
        assert_piece(parameter_type(cases[i].whole, 0), "");
        for (int k = 0; k < COUNT(cases[i].parameters); k++) {
            const char *expected = cases[i].parameters[k];
            assert_piece(parameter_type(cases[i].whole, k + 1), expected ? expected : "");
        }
    }
}

static void assert_within(piece got, const char *text) {
    assert_in_range(got.length, 0, strlen(text));
    if (got.length)
        assert_true(got.text >= text && got.text + got.length <= text + strlen(text));
}

TEST(pieces_of_nonsense_stay_within_it) {
    const char *parts[] = {"void ", "(", ")", "<", ">", "[", "}", ",", ", ", "::", " ", "a"};
    for (int i = 0; i < repeats(20000); i++) {
        char text[64] = "";
        char *end = text;
        for (int count = random_between(0, 10); count--;)
            end = stpcpy(end, parts[random_between(0, COUNT(parts) - 1)]);
        assert_within(function_name(text), text);
        assert_within(bare_name(text), text);
        assert_within(parameter_type(text, random_between(0, 3)), text);
    }
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(real_signatures),
                                       CASE(pieces_of_nonsense_stay_within_it)};
    return RUN_SUITE(tests);
}
