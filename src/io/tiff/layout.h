/* Lays out a TIFF page's directories. libtiff writes only the tags that it knows, rounds their
 * fractions, and seeks back to link pages, which a pipe does not allow. */
#ifndef WPX_IO_TIFF_LAYOUT_H
#define WPX_IO_TIFF_LAYOUT_H

#include "io/common/codec.h"

/* Gives in `head` all that comes before the page's strips: the file's header for the first page,
 * and the directories of `tags`, of which the first with a key counts. The strips follow in order,
 * with `sizes`, and then a byte of padding if their sum is odd. Advances stack->position. */
wpx_status wpx_tiff_lay_out(wpx_stack_state *stack, wpx_buffer *tags, const uint64_t *sizes,
                            uint32_t strip_count, wpx_buffer *head);

#endif
