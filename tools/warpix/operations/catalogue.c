#include "operations/catalogue.h"

#include <stdlib.h>
#include <string.h>

#include "operations/parameters.h"

static const tailoring *const tailorings[] = {
    &(const tailoring){"blur", .example = "--sigma 2 photo.jpg -o soft.png"},
    &(const tailoring){"sharpen", .example = "--sigma 1 --amount 1.5 photo.jpg -o crisp.png"},
    &(const tailoring){"swirl", .example = "--strength 4 --radius 300 photo.jpg -o twisted.png"},
    &(const tailoring){"remap", .example = "--map-x x.pfm --map-y y.pfm photo.jpg -o moved.png",
                       .notes = "The maps are grey pictures of the input's columns and rows."},
    &(const tailoring){"reorder", .example = "--to bgr photo.jpg -o swapped.png",
                       .notes = "The source's channels are y, ya, rgb or rgba.",
                       .hidden = (const char *const[]){"from", NULL}},
    &(const tailoring){"gamma", .example = "--gamma 2.2 photo.jpg -o darker.png"},
    &(const tailoring){
        "resize", .example = "--width 640 photo.jpg -o small.jpg",
        .notes = "Georeferencing and the resolution follow, so that places and sizes stay true."},
    &color_tailoring,
    &convert_tailoring,
    &convolve_tailoring,
    &copy_tailoring,
    &demosaic_tailoring,
    &fill_tailoring,
    &tensor_tailoring,
    NULL,
};

/* A file's alpha is straight, so these would write or assume colours that no reader expects. */
static const char *const withheld[] = {"premultiply", "unpremultiply", NULL};

static operation *operations;

/* The command can follow alpha and nodata only through these. */
static bool suits_files(const wpx_operation *library) {
    if (library->operands[0] && library->kind != WPX_OPERATION_WARP)
        return false;
    if (library->kind == WPX_OPERATION_SHUFFLE && !wpx_parameter_named(library, "to"))
        return false;
    return !place_among(library->name, withheld);
}

static operation tailor(const wpx_operation *library) {
    tailoring own = {0};
    for (const tailoring *const *row = tailorings; *row; row++)
        if (strcmp((*row)->library_name, library->name) == 0)
            own = **row;
    own.name = own.name ? own.name : library->name;
    own.summary = own.summary ? own.summary : library->summary;
    own.details = own.details ? own.details : library->details;
    return (operation){own, .library = library};
}

const operation *list_operations(int *count) {
    int32_t described = 0;
    while (wpx_operation_at(described))
        described++;
    operations = calloc((size_t)described + 2, sizeof *operations);
    if (!operations)
        return NULL;
    *count = 0;
    for (int32_t i = 0; i < described; i++)
        if (suits_files(wpx_operation_at(i)))
            operations[(*count)++] = tailor(wpx_operation_at(i));
    operations[(*count)++].own = split_tailoring;
    operations[(*count)++].own = merge_tailoring;
    for (operation *next = operations; next < operations + *count; next++) {
        next->options = make_options(next);
        if (!next->options)
            return NULL;
    }
    return operations;
}
