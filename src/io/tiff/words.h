/* Words are the TIFF samples that are loaded as floats: signed or wide integers, and half or double
 * floats. They are whole bytes, in the machine's order. */
#ifndef WPX_IO_TIFF_WORDS_H
#define WPX_IO_TIFF_WORDS_H

#include <stdbool.h>
#include <stdint.h>

/* Whether such a sample is a float as it is. */
bool wpx_tiff_is_float(unsigned bits, unsigned sample_format);

/* Returns whether the value was rounded. */
bool wpx_tiff_word_to_float(unsigned bits, unsigned sample_format, const uint8_t *word,
                            float *value);

/* If no word has that value, writes one near it. Serves any other sample of whole bytes too. */
void wpx_tiff_nearest_word(unsigned bits, unsigned sample_format, double value, uint8_t *word);

#endif
