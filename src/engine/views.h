/* The checks between a call's views. */
#ifndef WPX_ENGINE_VIEWS_H
#define WPX_ENGINE_VIEWS_H

#include "engine/run.h"

wpx_status wpx_resolve_operands(const char *operation, const wpx_context *context,
                                const wpx_operands *operands, wpx_view *views);

/* That the item's batches agree, and that no destination overwrites what is still needed. */
wpx_status wpx_check_item(const char *operation, const wpx_item *item, const wpx_view *operands,
                          int32_t operand_count);

/* That no destination of a list overlaps a view of another image. The views are each image's source
 * and destination in turn, and `sorted` has room for a pointer to each. */
wpx_status wpx_check_list(const char *operation, const wpx_view *views, int32_t images,
                          const wpx_view **sorted);

#endif
