/* Finds a TIFF's pages in one walk. libtiff's own takes time with the square of their number. */
#include <stdlib.h>
#include <tiff.h>

#include "base/error.h"
#include "io/common/directory.h"
#include "io/tiff/codec.h"

#define DAMAGED "cannot decode TIFF: "

static wpx_status open_whole_directory(wpx_bytes file, uint64_t offset, wpx_directory *directory) {
    if (!wpx_open_directory(file, offset, directory) ||
        !wpx_slice(file, directory->link, directory->word).data)
        return WPX_FAIL(WPX_ERROR_FILE, DAMAGED WPX_TRUNCATED);
    if (directory->count == 0)
        return WPX_FAIL(WPX_ERROR_FILE, DAMAGED "a directory is empty");
    return WPX_OK;
}

/* The number of pictures in ImageJ's description, or 0. */
static long count_imagej_pictures(wpx_bytes description) {
    static const char key[] = "\nimages=";
    const uint8_t *at = memmem(description.data, description.size, key, strlen(key));
    long count = 0;
    for (size_t i = at ? (size_t)(at - description.data) + strlen(key) : description.size;
         i < description.size && description.data[i] >= '0' && description.data[i] <= '9' &&
         count < INT32_MAX / 10 - 1;
         i++)
        count = count * 10 + description.data[i] - '0';
    return count;
}

/* ImageJ gives a large stack one directory, and stores the other pictures after the first. */
static void find_undeclared_pages(wpx_pages *pages, const wpx_directory *first) {
    wpx_bytes description = wpx_find_entry(first, TIFFTAG_IMAGEDESCRIPTION).values;
    /* tifffile can do the same. */
    if (wpx_contains(description, "\"truncated\": true"))
        pages->losses |= WPX_LOSS_PAGES;
    if (!wpx_after(description, "ImageJ=", strlen("ImageJ=")).data)
        return;
    pages->description = description;
    long count = count_imagej_pictures(description);
    if (count <= pages->count)
        return;
    wpx_entry sizes = wpx_find_entry(first, TIFFTAG_STRIPBYTECOUNTS);
    uint64_t stride = 0;
    for (uint64_t i = 0; i * wpx_type_bytes(sizes.type) < sizes.values.size; i++)
        stride += wpx_entry_number(first, sizes, i);
    uint64_t start = wpx_find_number(first, TIFFTAG_STRIPOFFSETS);
    if (pages->count == 1 && wpx_find_number(first, TIFFTAG_COMPRESSION) <= COMPRESSION_NONE &&
        stride > 0 && start < pages->file.size &&
        (pages->file.size - start) / stride >= (uint64_t)count) {
        pages->stride = stride;
        pages->count = (int32_t)count;
    } else {
        pages->losses |= WPX_LOSS_PAGES;
    }
}

static void add_page(wpx_pages *pages, const wpx_directory *directory) {
    wpx_add_page(pages, directory->offset);
    wpx_append_zeros(&pages->masks, sizeof(uint64_t));
}

/* Thumbnails, the levels of a pyramid and masks belong to another directory's picture. */
static void sort_directory(wpx_pages *pages, const wpx_directory *directory) {
    uint64_t kind = wpx_find_number(directory, TIFFTAG_SUBFILETYPE);
    if (wpx_find_number(directory, TIFFTAG_OSUBFILETYPE) == OFILETYPE_REDUCEDIMAGE)
        kind |= FILETYPE_REDUCEDIMAGE;
    if (wpx_find_entry(directory, TIFFTAG_SUBIFD).tag || (kind & FILETYPE_REDUCEDIMAGE))
        pages->losses |= WPX_LOSS_LEVELS;
    if (kind & FILETYPE_MASK)
        pages->losses |= WPX_LOSS_MASKS;
    if (kind & FILETYPE_REDUCEDIMAGE)
        return;
    if (!(kind & FILETYPE_MASK))
        add_page(pages, directory);
    else if (pages->count > 0 && !pages->masks.failed)
        ((uint64_t *)pages->masks.data)[pages->count - 1] = directory->offset;
}

wpx_status wpx_find_tiff_pages(wpx_pages *pages) {
    wpx_directory first;
    WPX_TRY(open_whole_directory(pages->file, 0, &first));
    uint64_t walked = 0;
    size_t directories = 1;
    for (wpx_directory directory = first;; directories++) {
        walked += directory.link - directory.offset;
        if (walked > pages->file.size || pages->count == INT32_MAX)
            return WPX_FAIL(WPX_ERROR_FILE, DAMAGED "its directories overlap or form a loop");
        sort_directory(pages, &directory);
        uint64_t next = wpx_next_directory(&directory);
        if (!next)
            break;
        WPX_TRY(open_whole_directory(pages->file, next, &directory));
    }
    if (pages->count == 0 && wpx_find_entry(&first, TIFFTAG_SUBIFD).tag)
        return WPX_FAIL(WPX_ERROR_FILE, "the TIFF's only picture is a thumbnail, as in a camera's "
                                        "raw file: develop it first");
    /* A level that was cut out of a pyramid may still be marked as one. */
    if (pages->count == 0) {
        add_page(pages, &first);
        pages->losses = directories > 1 ? pages->losses : 0;
    }
    find_undeclared_pages(pages, &first);
    pages->has_ome_calibration =
        wpx_contains(wpx_find_entry(&first, TIFFTAG_IMAGEDESCRIPTION).values, " PhysicalSize");
    return wpx_check_buffer(&pages->masks);
}
