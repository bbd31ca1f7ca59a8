/* The steps that take a page from the caller's image to its encoder. */
#ifndef WPX_IO_ENCODE_H
#define WPX_IO_ENCODE_H

#include "io/common/codec.h"
#include "pixel/sample.h"

/* Fills a zeroed *known, and refuses what no picture could be saved with. */
wpx_status wpx_read_save_params(const wpx_save_params *params, wpx_save_params *known);

/* Finds the writer, and refuses a path or a count of pages that it cannot serve. `needs_tiff`
 * decides only where no format is named. */
wpx_status wpx_choose_writer(const char *path, const char *format, int32_t page_count,
                             bool needs_tiff, const wpx_writer **writer);

wpx_status wpx_check_quality(const wpx_writer *writer, int32_t quality);

/* Refuses an image that no file could hold as it lies. */
wpx_status wpx_view_whole(const wpx_image *image, wpx_image *view);

/* Takes the steps below, for an encoding that has its params and its stack. `path` is NULL for
 * memory. Call wpx_release_page after a failure too. */
wpx_status wpx_prepare_page(wpx_encoding *encoding, const wpx_image *image, const char *path);
wpx_status wpx_write_page(wpx_encoding *encoding, FILE *stream);
void wpx_release_page(wpx_encoding *encoding);

/* Refuses samples that the format would turn nearly all white or all black, because they are
 * values, and not fractions of their type's range. */
wpx_status wpx_refuse_blank(const wpx_encoding *encoding, const wpx_image *image);

/* Makes encoding->image: a view of `image` if the format holds that, and otherwise a new image.
 * For a 1-bit format it is u8, to be cut at the middle by the encoder. */
wpx_status wpx_fit_to_writer(wpx_encoding *encoding, const wpx_image *image);

/* Chooses encoding->storage, and makes encoding->samples. */
wpx_status wpx_fit_to_source(wpx_encoding *encoding);

#endif
