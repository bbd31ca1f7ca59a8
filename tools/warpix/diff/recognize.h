/* Names the shape of a difference. */
#ifndef WPX_DIFF_RECOGNIZE_H
#define WPX_DIFF_RECOGNIZE_H

#include "diff/compare.h"
#include "diff/shape.h"

/* For pictures that differ. One shape is a verdict; several mean that these pictures cannot tell
 * them apart. */
diff_shapes diff_recognize(const diff_comparison *pair);

#endif
