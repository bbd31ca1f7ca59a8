/* Reads TIFF through libtiff: finds the page, and takes it through the steps in page.h. */
#include <stdlib.h>
#include <string.h>

#include "core/error.h"
#include "io/exif.h"
#include "io/tiff/page.h"

/* Thumbnails, the levels of a pyramid and masks belong to another directory's picture. */
static bool is_page(TIFF *lib) {
    uint32_t kind = 0;
    TIFFGetField(lib, TIFFTAG_SUBFILETYPE, &kind);
    return !(kind & (FILETYPE_REDUCEDIMAGE | FILETYPE_MASK));
}

static bool has_subdirectories(TIFF *lib) {
    uint16_t count = 0;
    const uint64_t *offsets = NULL;
    return TIFFGetField(lib, TIFFTAG_SUBIFD, &count, &offsets) && count > 0;
}

/* ImageJ gives a large stack one directory, and its number of pictures only in words. */
static void notice_stack(const wpx_tiff *tiff, wpx_decoding *decoding) {
    static const char key[] = "\nimages=";
    const char *description = "";
    TIFFGetField(tiff->lib, TIFFTAG_IMAGEDESCRIPTION, &description);
    const char *count = strncmp(description, "ImageJ=", 7) == 0 ? strstr(description, key) : NULL;
    decoding->has_unread_pictures =
        count && strtol(count + strlen(key), NULL, 10) > decoding->page_count;
    if (decoding->has_unread_pictures)
        wpx_add_notice("only the first picture of the ImageJ stack was read");
}

/* Counts the pages, and makes the wanted one current. libtiff refuses a chain that loops. */
static wpx_status find_page(wpx_tiff *tiff, wpx_decoding *decoding) {
    bool hides_pictures = has_subdirectories(tiff->lib);
    int32_t pages = 0;
    tdir_t wanted = 0;
    for (tdir_t directory = 0;; directory++) {
        if (is_page(tiff->lib) && pages++ == decoding->params.page)
            wanted = directory;
        if (TIFFLastDirectory(tiff->lib))
            break;
        WPX_TRY(wpx_tiff_check(tiff, TIFFReadDirectory(tiff->lib)));
    }
    if (pages == 0 && hides_pictures)
        return WPX_FAIL(WPX_ERROR_FILE, "the TIFF's only picture is a thumbnail, as in a camera's "
                                        "raw file: develop it first");
    /* A level that was cut out of a pyramid may still be marked as one. */
    decoding->page_count = pages > 0 ? pages : 1;
    WPX_TRY(wpx_check_page(decoding));
    tiff->damaged_profile = false;
    WPX_TRY(wpx_tiff_check(tiff, TIFFSetDirectory(tiff->lib, wanted)));
    notice_stack(tiff, decoding);
    return WPX_OK;
}

static wpx_status read_profile(const wpx_tiff *tiff, wpx_decoding *decoding) {
    uint32_t size = 0;
    const void *profile = NULL;
    if (!TIFFGetField(tiff->lib, TIFFTAG_ICCPROFILE, &size, &profile) && tiff->damaged_profile)
        wpx_add_notice(WPX_DAMAGED_PROFILE);
    return wpx_keep_profile(decoding, profile, size);
}

static wpx_status read_page(wpx_tiff *tiff, wpx_decoding *decoding) {
    wpx_tiff_page page;
    WPX_TRY(find_page(tiff, decoding));
    WPX_TRY(wpx_tiff_describe(tiff, decoding, &page));
    WPX_TRY(read_profile(tiff, decoding));
    wpx_image stored = {0};
    wpx_status status = wpx_tiff_read_chunks(tiff, &page, &stored);
    if (status == WPX_OK)
        status = wpx_tiff_convert_colours(tiff, &page, &stored, decoding);
    wpx_image_free(&stored);
    WPX_TRY(status);
    uint16_t orientation = WPX_UPRIGHT;
    if (!decoding->params.ignore_orientation)
        TIFFGetField(tiff->lib, TIFFTAG_ORIENTATION, &orientation);
    return wpx_turn_upright(&decoding->image, orientation);
}

wpx_status wpx_decode_tiff(wpx_bytes file, wpx_decoding *decoding) {
    wpx_tiff tiff;
    wpx_status status = wpx_tiff_open(&tiff, file);
    if (status == WPX_OK)
        status = read_page(&tiff, decoding);
    wpx_tiff_close(&tiff);
    return status;
}
