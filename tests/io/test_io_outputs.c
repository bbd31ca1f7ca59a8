/* What a program asks before it saves, and outputs in its own formats. */
#include <sys/stat.h>
#include <unistd.h>
#include <warpix/output.h>

#include "support/files.h"

static wpx_output *start_output(const char *path, const char *text) {
    wpx_output *output;
    FILE *stream;
    assert_ok(wpx_output_create(path, &output, &stream));
    fputs(text, stream);
    return output;
}

static void assert_holds(const char *path, const char *text) {
    char found[32] = {0};
    FILE *stream = fopen(path, "rb");
    assert_non_null(stream);
    assert_int_equal(fread(found, 1, sizeof found - 1, stream), strlen(text));
    fclose(stream);
    assert_string_equal(found, text);
}

TEST(an_output_appears_only_when_it_is_finished) {
    wpx_output *output = start_output("a.txt", "first");
    assert_ok(wpx_output_close(output));
    assert_int_equal(access("a.txt", F_OK), -1);
    assert_ok(wpx_output_finish(output));
    wpx_output_discard(start_output("a.txt", "second"));
    assert_holds("a.txt", "first");
    assert_ok(wpx_output_finish(start_output("a.txt", "third")));
    assert_holds("a.txt", "third");
    assert_int_equal(unlink("a.txt"), 0);
}

TEST(a_failed_write_fails_the_finish) {
    wpx_output *output = start_output("/dev/full", "text");
    assert_refused(wpx_output_close(output), WPX_ERROR_FILE, "/dev/full: cannot write");
    assert_refused(wpx_output_finish(output), WPX_ERROR_FILE, "not whole");
    assert_refused(wpx_output_finish(start_output("/dev/full", "text")), WPX_ERROR_FILE,
                   "cannot write");
}

TEST(names_of_outputs) {
    assert_int_equal(wpx_output_kind_of("a.txt"), WPX_OUTPUT_FILE);
    assert_int_equal(wpx_output_kind_of("/dev/full"), WPX_OUTPUT_STREAM);
    assert_int_equal(wpx_output_kind_of("-"), WPX_OUTPUT_STANDARD);
    assert_int_equal(symlink("target", "link"), 0);
    char *linked;
    char *direct;
    assert_ok(wpx_output_resolve("link", &linked));
    assert_ok(wpx_output_resolve("./target", &direct));
    assert_string_equal(linked, direct);
    free(linked);
    free(direct);
    assert_int_equal(unlink("link"), 0);
    assert_refused(wpx_output_check("absent/a.txt"), WPX_ERROR_FILE, "absent/a.txt: ");
    assert_ok(wpx_save_check("a.png", NULL));
    assert_refused(wpx_save_check("a.txt", NULL), WPX_ERROR_FILE, "names no format");
}

TEST(kinds_of_files) {
    static const struct {
        const char *name;
        const char *content;
        wpx_file_kind kind;
    } files[] = {{"scan", "P5 1 1 255 x", WPX_FILE_PICTURE},
                 {"notes", "P5 is a format", WPX_FILE_OTHER},
                 {"cars", "BMW", WPX_FILE_OTHER},
                 {"empty.png", "", WPX_FILE_PICTURE},
                 {"clip", "GIF89a", WPX_FILE_UNREADABLE_PICTURE},
                 {"a.NEF", "P5 1 1 255 x", WPX_FILE_UNREADABLE_PICTURE}};
    for (size_t i = 0; i < sizeof files / sizeof *files; i++) {
        assert_ok(wpx_output_finish(start_output(files[i].name, files[i].content)));
        assert_int_equal(wpx_file_kind_of(files[i].name), files[i].kind);
        assert_int_equal(unlink(files[i].name), 0);
    }
    assert_int_equal(wpx_file_kind_of("."), WPX_FILE_OTHER);
}

TEST(what_formats_hold) {
    assert_int_equal(wpx_file_format_holds(".JPG"), WPX_HOLDS_U8 | WPX_HOLDS_GREY |
                                                        WPX_HOLDS_COLOUR | WPX_HOLDS_QUALITY |
                                                        WPX_HOLDS_METADATA);
    assert_int_equal(wpx_file_format_holds("webp"), 0);
    assert_string_equal(wpx_picture_extension("a.b.TIF"), ".TIF");
    assert_string_equal(wpx_picture_extension("a.png.txt"), "");
    double rgb[3];
    assert_ok(wpx_read_background("#ff0033", rgb));
    assert_true(rgb[0] == 1 && rgb[1] == 0 && rgb[2] == 0x33 / 255.0);
}

TEST(null_arguments) {
    wpx_output *output;
    assert_refused(wpx_output_create("a.txt", &output, NULL), WPX_ERROR_ARGUMENT, "NULL");
    assert_null(output);
    assert_refused(wpx_output_check(NULL), WPX_ERROR_ARGUMENT, "NULL");
    assert_refused(wpx_output_resolve("a.txt", NULL), WPX_ERROR_ARGUMENT, "NULL");
    assert_refused(wpx_output_close(NULL), WPX_ERROR_ARGUMENT, "NULL");
    assert_refused(wpx_output_finish(NULL), WPX_ERROR_ARGUMENT, "NULL");
    wpx_output_discard(NULL);
    assert_refused(wpx_save_check(NULL, NULL), WPX_ERROR_ARGUMENT, "NULL");
    assert_refused(wpx_read_background("white", NULL), WPX_ERROR_ARGUMENT, "NULL");
    assert_int_equal(wpx_output_kind_of(NULL), WPX_OUTPUT_FILE);
    assert_int_equal(wpx_file_kind_of(NULL), WPX_FILE_OTHER);
    assert_string_equal(wpx_picture_extension(NULL), "");
    assert_int_equal(wpx_file_format_holds(NULL), 0);
    assert_int_equal(wpx_save_keeps_palette(NULL, "a.png", NULL), 0);
    assert_int_equal(wpx_transparent_index(NULL), 0);
    assert_int_equal(wpx_same_georeferencing(NULL, NULL), 0);
}

/* The folder can be removed only if no temporary file is left in it. */
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(an_output_appears_only_when_it_is_finished),
        CASE(a_failed_write_fails_the_finish),
        CASE(names_of_outputs),
        CASE(kinds_of_files),
        CASE(what_formats_hold),
        CASE(null_arguments),
    };
    char folder[] = "warpix-outputs-XXXXXX";
    if (!mkdtemp(folder) || chdir(folder) != 0)
        return EXIT_FAILURE;
    int outcome = RUN_SUITE(tests);
    return chdir("..") == 0 && rmdir(folder) == 0 ? outcome : EXIT_FAILURE;
}
