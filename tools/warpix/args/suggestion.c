#include "args/suggestion.h"

#include <ctype.h>
#include <stdbool.h>
#include <string.h>
#include <strings.h>

#define LONGEST_NAME 24

static size_t least(size_t first, size_t second) {
    return first < second ? first : second;
}

static bool is_alike(char typed, char meant) {
    return tolower((unsigned char)typed) == meant;
}

/* Letters added, dropped, changed or exchanged with a neighbour. */
static size_t count_slips(const char *typed, size_t typed_length, const char *name,
                          size_t name_length) {
    size_t slips[LONGEST_NAME + 1][LONGEST_NAME + 1] = {{0}};
    for (size_t i = 0; i <= typed_length; i++) {
        for (size_t k = 0; k <= name_length; k++) {
            size_t count = i + k;
            if (i > 0 && k > 0)
                count = least(least(slips[i - 1][k], slips[i][k - 1]) + 1,
                              slips[i - 1][k - 1] + !is_alike(typed[i - 1], name[k - 1]));
            if (i > 1 && k > 1 && is_alike(typed[i - 1], name[k - 2]) &&
                is_alike(typed[i - 2], name[k - 1]))
                count = least(count, slips[i - 2][k - 2] + 1);
            slips[i][k] = count;
        }
    }
    return slips[typed_length][name_length];
}

void consider_name(suggestion *self, const char *name) {
    size_t dashes = least(strspn(self->typed, "-"), self->length);
    const char *typed = self->typed + dashes;
    size_t length = self->length - dashes;
    const char *letters = name + strspn(name, "-");
    if (length > LONGEST_NAME || strlen(letters) > LONGEST_NAME)
        return;
    size_t distance = count_slips(typed, length, letters, strlen(letters));
    if (length >= 3 && strncasecmp(typed, letters, length) == 0)
        distance = least(distance, 1); /* an abbreviation */
    if (distance <= (length + 1) / 3 && (!self->best || distance < self->distance)) {
        self->best = name;
        self->distance = distance;
    }
}
