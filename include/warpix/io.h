/* Picture files: PNG, JPEG, TIFF, Netpbm and PFM. These functions are a library of their own,
 * warpix_io, so that the operations need no codec. Any thread may call them at any time.
 *
 * The path "-" is standard input or output. A message about a file starts with its path. */
#ifndef WARPIX_IO_H
#define WARPIX_IO_H

#include <warpix/image.h>

#define WPX_DEFAULT_MAX_PIXELS (INT64_C(1) << 30)

typedef struct wpx_load_params {
    uint32_t struct_size;
    /* Which picture of a TIFF or Netpbm file, counted from 0. */
    int32_t page;
    /* A header that promises more is refused with WPX_ERROR_LIMIT, before the picture is
     * allocated. 0: WPX_DEFAULT_MAX_PIXELS. */
    int64_t max_pixels;
    /* 1: the samples are measurements, such as depths. They are not scaled to the type's range from
     * Netpbm's maxval or from a TIFF's depth of, say, 12 bits. */
    int32_t raw_numbers;
    /* 1: rows and columns stay as they are stored, whatever the EXIF or TIFF orientation. */
    int32_t ignore_orientation;
} wpx_load_params;

/* What a file holds besides its pixels. Only the library makes one, so it may grow at its end. */
typedef struct wpx_file_info {
    /* "PNG", "JPEG", "TIFF", "PBM", "PGM", "PPM", "PAM" or "PFM": also a format for saving. */
    const char *format;
    /* The ICC profile of the pixels, or NULL. It has not been applied to them. */
    const void *profile;
    uint64_t profile_bytes;
    int32_t page_count;
    /* 1: there are further pictures that no `page` reaches, such as an animation's frames. */
    int32_t has_unread_pictures;
} wpx_file_info;

typedef struct wpx_save_params {
    uint32_t struct_size;
    /* JPEG only: from 1 to 100. 0: 95. */
    int32_t quality;
    /* An extension, in any letter case, with or without its dot. NULL: that of the path. Memory,
     * a device or a pipe then gets PNG, or TIFF for floats. */
    const char *format;
    /* An ICC profile to embed, such as wpx_file_info's, or NULL. */
    const void *profile;
    uint64_t profile_bytes;
} wpx_save_params;

/* Reads a file, whose format is known by its content, into new packed host memory: grey, grey and
 * alpha, RGB or RGBA, with straight alpha. Release it with wpx_image_free.
 * `params` and `info` may be NULL; without `info`, further pages get a notice.
 * On failure *image is zeroed and *info is NULL. */
WPX_API wpx_status wpx_load(const char *path, wpx_image *image, const wpx_load_params *params,
                            wpx_file_info **info);

/* wpx_load for a file's `bytes` at `data`. */
WPX_API wpx_status wpx_load_from_memory(const void *data, uint64_t bytes, wpx_image *image,
                                        const wpx_load_params *params, wpx_file_info **info);

/* Writes one image that the CPU can read, in RGB order unless its `order` says BGR. What the format
 * cannot hold is converted: see wpx_file_notice. The file appears whole or not at all, and a
 * failure leaves an existing one as it was. `params` may be NULL. */
WPX_API wpx_status wpx_save(const wpx_image *image, const char *path,
                            const wpx_save_params *params);

/* wpx_save into new memory. On failure *data is NULL and *bytes is 0. */
WPX_API wpx_status wpx_save_to_memory(const wpx_image *image, void **data, uint64_t *bytes,
                                      const wpx_save_params *params);

/* Releases a wpx_file_info, or the data of wpx_save_to_memory. NULL is ignored. */
WPX_API void wpx_file_free(void *info_or_data);

/* What this thread's latest load or save changed or left out, as a sentence for people, such as
 * "to fit JPEG, alpha was dropped"; "" if nothing. Valid until the thread's next load or save. */
WPX_API const char *wpx_file_notice(void);

#endif
