/* Tells a file's format from its first bytes. */
#ifndef WPX_IO_COMMON_SIGNATURES_H
#define WPX_IO_COMMON_SIGNATURES_H

#include "io/common/buffer.h"

#define WPX_TELLING_BYTES 12 /* enough to name a format that is not read, too */

/* The formats that one codec reads. */
typedef enum wpx_family {
    WPX_FAMILY_JPEG,
    WPX_FAMILY_NETPBM,
    WPX_FAMILY_PNG,
    WPX_FAMILY_TIFF
} wpx_family;

typedef struct wpx_signature {
    const char *format;
    const char *bytes;
    size_t size;
    wpx_family family;
} wpx_signature;

/* These take the file's first WPX_TELLING_BYTES, or all of a shorter file. */
wpx_status wpx_find_signature(wpx_bytes start, const wpx_signature **found);
bool wpx_starts_as_picture(wpx_bytes start);
bool wpx_starts_as_unreadable_picture(wpx_bytes start);

/* The table's own copy of a format's name, or NULL. */
const char *wpx_format_named(const char *name);

#endif
