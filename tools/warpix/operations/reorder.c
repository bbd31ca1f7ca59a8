/* warpix reorder. */
#include <ctype.h>
#include <string.h>

#include "console/report.h"
#include "operations/operation.h"

typedef struct reorder_settings {
    const char *to;
} reorder_settings;

static bool parse_letters(const char *text, void *field) {
    *(const char **)field = text;
    return strlen(text) >= 1 && strlen(text) <= 4;
}

static const value_kind letters_value = {parse_letters,
                                         "a letter for each of 1 to 4 channels, such as bgr"};

static const option options[] = {
    {"--to", "LETTERS", &letters_value, offsetof(reorder_settings, to),
     .help = "the result's channels, such as bgr, rgba or yyy"},
    {0},
};

static bool prepare(void *settings) {
    return ((reorder_settings *)settings)->to || REFUSE("reorder needs --to, such as --to bgr");
}

/* The library's own refusal speaks of `from`, which the user never typed. */
static bool fit(const void *settings, picture_shape *shape) {
    const char *to = ((const reorder_settings *)settings)->to;
    const char *from = meaning_letters(shape->format);
    for (const char *next = to; *next; next++) {
        int letter = tolower((unsigned char)*next);
        if (!strchr(from, letter) && !strchr("a01", letter))
            return REFUSE("--to is '%s', but the picture's channels are %s: give those letters, a "
                          "for alpha, 0 or 1, such as %s",
                          to, from, from[0] == 'y' ? "yyy for RGB" : "bgra");
    }
    *shape = with_channels(*shape, (int32_t)strlen(to));
    return true;
}

static wpx_status apply(meaning_call *call, const void *settings, const wpx_image *maps) {
    (void)maps;
    wpx_reorder_params params = {WPX_PARAMS_INIT(reorder),
                                 .from = meaning_letters(call->src->image->format),
                                 .to = ((const reorder_settings *)settings)->to};
    wpx_step step = {wpx_operation_named("reorder"), .params = &params};
    return meaning_run(call, &step, (meaning_pixel){0});
}

const operation reorder_operation = {
    .options = options,
    .settings_size = sizeof(reorder_settings),
    .changes = WPX_CHANGE_REORDERED,
    .prepare = prepare,
    .fit = fit,
    .apply = apply,
};
