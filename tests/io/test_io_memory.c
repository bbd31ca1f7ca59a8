/* Fails each allocation of a save and a load in turn, the codecs' own included. This program's
 * malloc stands in for the C library's, which a sanitizer does not allow. */
#include <errno.h>

#include "support/files.h"

#if defined(__has_feature)
#if __has_feature(address_sanitizer) || __has_feature(thread_sanitizer)
#define SANITIZED
#endif
#endif

#if defined(SANITIZED) || defined(__SANITIZE_ADDRESS__) || defined(__SANITIZE_THREAD__)
int main(void) {
    return EXIT_SKIPPED;
}
#else

/* While it reads a directory, libtiff 4.5 crashes if its lists of tags cannot grow. */
#define LIBTIFF_LIST_BYTES 2048

static long allocations_until_failure = -1;
static size_t least_failing_bytes;

// NOLINTBEGIN(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)
#define FAILING(name, parameters, arguments, total)                                                \
    void *__libc_##name parameters;                                                                \
    __attribute__((visibility("default"))) void *name parameters {                                 \
        if ((total) < least_failing_bytes || allocations_until_failure-- != 0)                     \
            return __libc_##name arguments;                                                        \
        errno = ENOMEM;                                                                            \
        return NULL;                                                                               \
    }

FAILING(malloc, (size_t bytes), (bytes), bytes)
FAILING(calloc, (size_t count, size_t bytes), (count, bytes), (count * bytes))
FAILING(realloc, (void *block, size_t bytes), (block, bytes), bytes)
// NOLINTEND(bugprone-reserved-identifier,readability-inconsistent-declaration-parameter-name)

static const char *const formats[] = {"png", "jpg", "tif", "pam", "pfm"};

/* Whether the failure that was set up came to pass. */
static bool stop_failing(void) {
    bool failed = allocations_until_failure < 0;
    allocations_until_failure = -1;
    return failed;
}

/* A library may get by without a block, but then its result must be the usual one. */
static void fail_saving(const wpx_image *image, const wpx_save_params *params, file_bytes usual) {
    for (long turn = 0, failed = true; failed; turn++) {
        file_bytes file;
        allocations_until_failure = turn;
        wpx_status status = wpx_save_to_memory(image, &file.data, &file.size, params);
        failed = stop_failing();
        if (status != WPX_OK || turn == 0) {
            assert_refused(status, WPX_ERROR_OUT_OF_MEMORY, "memory");
            continue;
        }
        assert_int_equal(file.size, usual.size);
        assert_memory_equal(file.data, usual.data, usual.size);
        wpx_file_free(file.data);
    }
}

static void fail_loading(file_bytes file) {
    wpx_image usual;
    wpx_file_info *usual_info;
    assert_ok(wpx_load_from_memory(file.data, file.size, &usual, NULL, &usual_info));
    for (long turn = 0, failed = true; failed; turn++) {
        wpx_image image;
        wpx_file_info *info;
        allocations_until_failure = turn;
        wpx_status status = wpx_load_from_memory(file.data, file.size, &image, NULL, &info);
        failed = stop_failing();
        if (status != WPX_OK || turn == 0) {
            assert_refused(status, WPX_ERROR_OUT_OF_MEMORY, "memory");
            continue;
        }
        assert_true(same_pixels(&image, &usual));
        assert_int_equal(info->record_bytes, usual_info->record_bytes);
        assert_memory_equal(info->record, usual_info->record, info->record_bytes);
        wpx_file_free(info);
        wpx_image_free(&image);
    }
    wpx_file_free(usual_info);
    wpx_image_free(&usual);
}

TEST(each_allocation_fails_in_turn) {
    wpx_image image = make_noise(70, 50, WPX_U16C4);
    file_bytes profile = make_profile("RGB ", 4000);
    for (int f = 0; f < COUNT(formats); f++) {
        wpx_save_params params = {WPX_PARAMS_INIT(save), .format = formats[f],
                                  .profile = profile.data, .profile_bytes = profile.size};
        file_bytes file = encode(&image, formats[f], &profile);
        fail_saving(&image, &params, file);
        least_failing_bytes = strcmp(formats[f], "tif") == 0 ? LIBTIFF_LIST_BYTES : 0;
        fail_loading(file);
        least_failing_bytes = 0;
        wpx_file_free(file.data);
    }
    free(profile.data);
    wpx_image_free(&image);
}

TEST(no_metadata_is_lost_for_want_of_memory) {
    file_bytes tagged = make_tagged_jpeg();
    for (int f = 0; f < 3; f++) {
        file_bytes file = copy_file(tagged, formats[f], WPX_METADATA_ALL);
        least_failing_bytes = strcmp(formats[f], "tif") == 0 ? LIBTIFF_LIST_BYTES : 0;
        fail_loading(file);
        least_failing_bytes = 0;
        wpx_image image;
        wpx_file_info *info;
        assert_ok(wpx_load_from_memory(file.data, file.size, &image, NULL, &info));
        for (int i = 0; i < 6; i++) {
            wpx_save_params params = {WPX_PARAMS_INIT(save), .format = formats[i / 2], .info = info,
                                      .metadata = i % 2 ? WPX_METADATA_ALL : WPX_METADATA_DEFAULT};
            file_bytes usual = copy_file(file, params.format, params.metadata);
            fail_saving(&image, &params, usual);
            wpx_file_free(usual.data);
        }
        wpx_file_free(info);
        wpx_image_free(&image);
        wpx_file_free(file.data);
    }
    free(tagged.data);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(each_allocation_fails_in_turn),
                                       CASE(no_metadata_is_lost_for_want_of_memory)};
    return RUN_SUITE(tests);
}
#endif
