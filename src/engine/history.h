/* What a chain's earlier steps did that no shape can state. A later step must give the bytes that
 * it gives alone, so where those would be wrong, it is refused. */
#ifndef WPX_ENGINE_HISTORY_H
#define WPX_ENGINE_HISTORY_H

#include "engine/descriptor.h"

/* Steps count from 1, and 0 is none. */
typedef struct wpx_history {
    int32_t widened_by;  /* the step that gave integers a wider type, and kept their numbers */
    wpx_type numbers_of; /* those integers' type, whose white still holds */
    bool had_scale;      /* that step has such a parameter */
    int32_t alpha_moved_by;
    wpx_alpha moved_alpha;
} wpx_history;

/* Checks step `number`, whose result has been found, and adds it to the history. */
wpx_status wpx_follow_history(wpx_history *history, const wpx_descriptor *operation,
                              const wpx_arguments *step, int32_t number);

#endif
