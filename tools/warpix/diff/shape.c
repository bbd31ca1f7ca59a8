#include "diff/shape.h"

#include <stdarg.h>
#include <stdio.h>

static void __attribute__((format(printf, 2, 0)))
append(diff_shape *shape, const char *format, va_list arguments) {
    size_t used = strlen(shape->title);
    (void)vsnprintf(shape->title + used, sizeof shape->title - used, format, arguments);
}

void diff_add_shape(diff_shapes *shapes, const char *cause, const char *fix, const char *format,
                    ...) {
    if (shapes->count < DIFF_MAX_SHAPES)
        shapes->count++;
    diff_shape *shape = &shapes->items[shapes->count - 1];
    *shape = (diff_shape){.cause = cause, .fix = fix};
    va_list arguments;
    va_start(arguments, format);
    append(shape, format, arguments);
    va_end(arguments);
}

void diff_extend_title(diff_shapes *shapes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    append(&shapes->items[shapes->count - 1], format, arguments);
    va_end(arguments);
}

void diff_extend_with_pixel(diff_shapes *shapes, const diff_picture *picture, int64_t pixel) {
    int64_t first = pixel * picture->channels;
    int shown = 1;
    for (int c = 1; c < picture->channels; c++)
        if (diff_distance(diff_sample(picture, first), diff_sample(picture, first + c)) > 0)
            shown = picture->channels;
    for (int c = 0; c < shown; c++) {
        float value = diff_sample(picture, first + c);
        diff_extend_title(shapes, "%s", c > 0 ? ", " : shown > 1 ? "(" : "");
        if (isnan(value))
            diff_extend_title(shapes, "NaN");
        else
            diff_extend_title(shapes, "%g", value);
    }
    if (shown > 1)
        diff_extend_title(shapes, ")");
}

const char *diff_channel_letters(int channels) {
    static const char *const letters[] = {"Y", "YA", "RGB", "RGBA"};
    return letters[channels - 1];
}
