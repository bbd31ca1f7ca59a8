/* Images of every format, batches included, a sample at a time. */
#ifndef TESTS_SUPPORT_SAMPLES_H
#define TESTS_SUPPORT_SAMPLES_H

#include "support/suite.h"

/* Of any type, layout and channels. */
wpx_format any_format(void);

int64_t images_in(const wpx_image *image);
int sample_bytes(const wpx_image *image);
uint8_t *sample_address(const wpx_image *image, int64_t index, int x, int y, int channel);

/* Decoded here from the types' definitions, and not by the library's code. */
double sample_value(const wpx_image *image, int64_t index, int x, int y, int channel);
double half_value(uint16_t bits, wpx_type type);

/* A view of that shape in a buffer of its own, at a random alignment and with random gaps, all of
 * which hold a poison. */
typedef struct scattered {
    wpx_image view;
    wpx_image buffer;
} scattered;

scattered make_scattered(const wpx_image *shape);

/* The same bytes in the memory that the context works in. */
scattered copy_scattered(wpx_context *context, const scattered *host);

/* Noise, which for floats is mostly between 0 and 1. */
void fill_noise(const wpx_image *image);

/* Fails at the first sample whose bits differ, unless both are NaN. The layouts may differ. */
void assert_same_samples(const wpx_image *expected, const wpx_image *got, const char *what);

/* Fails if anything but the view's samples has been written. Poisons those. */
void assert_gaps_untouched(const scattered *host, const char *what);

#endif
