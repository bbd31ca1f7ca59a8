/* Chooses the codec for a file. */
#ifndef WPX_IO_FORMATS_H
#define WPX_IO_FORMATS_H

#include "io/common/codec.h"
#include "io/common/signatures.h"

typedef struct wpx_reader {
    wpx_decoder *decode;
    wpx_page_finder *find_pages;
} wpx_reader;

const wpx_reader *wpx_reader_of(wpx_family family);

/* `path` is NULL for memory. `prefers_tiff` decides only where neither it nor `format` names one.
 */
wpx_status wpx_find_writer(const char *path, const char *format, bool prefers_tiff,
                           const wpx_writer **writer);

#endif
