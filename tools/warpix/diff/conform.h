/* Brings pictures of different types or channel counts to one format, so that they can be compared
 * all the same. */
#ifndef WPX_DIFF_CONFORM_H
#define WPX_DIFF_CONFORM_H

#include "diff/shape.h"

typedef struct diff_conformed {
    diff_picture expected; /* in its own type */
    diff_picture got;
    double step; /* of got's whole numbers, in expected's range; 0 if they were not converted */
    diff_shapes changes; /* how the formats differ, and what was done about it */
    void *allocations[2];
} diff_conformed;

/* Pictures of one format are only viewed. False if memory ran out; free the result either way. */
bool diff_conform(const diff_picture *expected, const diff_picture *got, diff_conformed *result);
void diff_free_conformed(diff_conformed *conformed);

#endif
