/* Each adds its shape to the list if the evidence bears it out. */
#ifndef WPX_DIFF_RECOGNIZERS_H
#define WPX_DIFF_RECOGNIZERS_H

#include "diff/evidence.h"
#include "diff/shape.h"

typedef void diff_recognizer(const diff_evidence *evidence, diff_shapes *shapes);

/* Where every sample went. */
diff_recognizer diff_find_channel_order;
diff_recognizer diff_find_flip; /* for exchanged width and height too */
diff_recognizer diff_find_layout;
diff_recognizer diff_find_shear;
diff_recognizer diff_find_shift;

/* What became of every value. */
diff_recognizer diff_find_byte_swap;
diff_recognizer diff_find_offset;
diff_recognizer diff_find_scale;

/* Which part is wrong, when the rest is right. */
diff_recognizer diff_find_borders;
diff_recognizer diff_find_flat_channel;
diff_recognizer diff_find_missing;
diff_recognizer diff_find_wrap;

/* For pictures of different sizes. */
diff_recognizer diff_find_size;

/* got(x, y) = expected(x - dx, y - dy). */
diff_predictor diff_predict_shifted;

#endif
