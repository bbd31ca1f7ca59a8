/* Which outputs can have the source's palette. */
#ifndef WPX_IO_COMMON_PALETTE_H
#define WPX_IO_COMMON_PALETTE_H

#include "io/common/codec.h"

/* Whether the source has a palette that the writer can hold. */
bool wpx_holds_palette(const wpx_encoding *encoding);

/* The first index of a WPX_ITEM_PALETTE whose alpha is 0, or -1. */
int32_t wpx_find_clear_index(wpx_item palette);

#endif
