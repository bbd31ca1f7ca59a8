/* Reading and writing the pages of one file. */
#include <unistd.h>

#include "support/files.h"

static char folder[] = "warpix-stacks-XXXXXX";

static const char *in_folder(const char *name) {
    static char path[64];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    return path;
}

/* A page of one pixel that holds its number, or for every third page of three such pixels. */
static wpx_image numbered_page(int32_t page, uint16_t samples[3]) {
    samples[0] = samples[1] = samples[2] = (uint16_t)page;
    wpx_image image;
    assert_ok(
        wpx_image_wrap(&image, samples, 6, page % 3 ? 1 : 3, 1, 6, WPX_U16C1, WPX_MEMORY_HOST));
    return image;
}

static void write_stack(const char *path, int32_t count) {
    wpx_stack_writer *writer;
    assert_ok(wpx_stack_create(path, NULL, count, &writer));
    for (int32_t page = 0; page < count; page++) {
        uint16_t samples[3];
        wpx_image image = numbered_page(page, samples);
        assert_ok(wpx_stack_add(writer, &image, NULL));
    }
    assert_int_not_equal(access(path, F_OK), 0);
    assert_ok(wpx_stack_finish(writer));
}

/* The file is gone before its pages are loaded, so it is read only once. */
TEST(pages_come_back_in_any_order) {
    const int32_t count = 300;
    for (int f = 0; f < 3; f++) {
        const char *path = in_folder((const char *[]){"a.tif", "a.pgm", "a.pam"}[f]);
        write_stack(path, count);
        wpx_stack_reader *reader;
        int32_t found = 0;
        assert_ok(wpx_stack_open(path, &reader, &found));
        assert_int_equal(found, count);
        assert_int_equal(unlink(path), 0);
        wpx_image image;
        wpx_load_params params = {WPX_PARAMS_INIT(load), .page = count};
        assert_refused(wpx_stack_load(reader, &image, &params, NULL), WPX_ERROR_ARGUMENT, path,
                       "no page 300");
        params = (wpx_load_params){WPX_PARAMS_INIT(load), .page = 3, .max_pixels = 2};
        assert_refused(wpx_stack_load(reader, &image, &params, NULL), WPX_ERROR_LIMIT, "page 3: ");
        for (int32_t i = 0; i < count; i++) {
            params = (wpx_load_params){WPX_PARAMS_INIT(load), .page = i * 7 % count};
            uint16_t samples[3];
            wpx_image expected = numbered_page(params.page, samples);
            assert_ok(wpx_stack_load(reader, &image, &params, NULL));
            assert_notice("");
            assert_true(same_pixels(&image, &expected));
            wpx_image_free(&image);
        }
        wpx_stack_close(reader);
    }
}

TEST(an_unfinished_stack_leaves_no_file) {
    wpx_image image = make_noise(5, 4, WPX_U8C1);
    const char *path = in_folder("b.tif");
    wpx_stack_writer *writer;
    assert_ok(wpx_stack_create(path, NULL, 2, &writer));
    assert_ok(wpx_stack_add(writer, &image, NULL));
    assert_refused(wpx_stack_finish(writer), WPX_ERROR_ARGUMENT, "only 1 of its 2 pages");

    assert_ok(wpx_stack_create(path, NULL, 2, &writer));
    assert_ok(wpx_stack_add(writer, &image, NULL));
    assert_refused(wpx_stack_add(writer, NULL, NULL), WPX_ERROR_ARGUMENT, "image is NULL");
    assert_refused(wpx_stack_add(writer, &image, NULL), WPX_ERROR_ARGUMENT, "earlier page failed");
    assert_refused(wpx_stack_finish(writer), WPX_ERROR_ARGUMENT, "not whole");

    assert_ok(wpx_stack_create(path, NULL, 1, &writer));
    assert_ok(wpx_stack_add(writer, &image, NULL));
    assert_refused(wpx_stack_add(writer, &image, NULL), WPX_ERROR_ARGUMENT, "added already");
    wpx_stack_discard(writer);
    assert_int_not_equal(access(path, F_OK), 0);
    wpx_image_free(&image);
}

TEST(bad_arguments) {
    wpx_stack_writer *writer;
    wpx_stack_reader *reader;
    int32_t count = 0;
    assert_refused(wpx_stack_create("a.jpg", NULL, 2, &writer), WPX_ERROR_ARGUMENT,
                   "a.jpg: JPEG holds one picture, and there are 2 pages");
    assert_null(writer);
    assert_refused(wpx_stack_create("a.tif", NULL, 0, &writer), WPX_ERROR_ARGUMENT, "0 pages");
    assert_refused(wpx_stack_create("a.tif", NULL, 1, NULL), WPX_ERROR_ARGUMENT, "NULL");
    assert_refused(wpx_stack_open("absent.tif", &reader, &count), WPX_ERROR_FILE, "absent.tif: ");
    assert_null(reader);
    assert_refused(wpx_stack_open("a.tif", &reader, NULL), WPX_ERROR_ARGUMENT, "NULL");
    assert_refused(wpx_stack_finish(NULL), WPX_ERROR_ARGUMENT, "NULL");
    wpx_stack_close(NULL);
    wpx_stack_discard(NULL);
}

/* The folder can be removed only if no temporary file is left in it. */
int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {
        CASE(pages_come_back_in_any_order),
        CASE(an_unfinished_stack_leaves_no_file),
        CASE(bad_arguments),
    };
    if (!mkdtemp(folder))
        return EXIT_FAILURE;
    int outcome = RUN_SUITE(tests);
    return rmdir(folder) == 0 ? outcome : EXIT_FAILURE;
}
