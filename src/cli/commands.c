#include "cli/commands.h"

#include <string.h>

const command commands[] = {
    {
        .name = "blur",
        .summary = "Gaussian blur",
        .usage = "[options] INPUT -o OUTPUT",
        .details = "Give --sigma, --size or both. For 8-bit and 16-bit pictures the result is\n"
                   "that of OpenCV's GaussianBlur, on every device.",
        .example = "--sigma 2 photo.jpg -o soft.png",
        .run = run_operation,
        .operation = &blur_operation,
    },
    {
        .name = "copy",
        .summary = "Crop a picture, or change its file format",
        .usage = "[options] INPUT -o OUTPUT",
        .details = "Bit depth and alpha are kept where the output's format can hold them.",
        .example = "--crop 100,50,640,480 photo.jpg -o part.png",
        .run = run_operation,
        .operation = &copy_operation,
    },
    {
        .name = "info",
        .summary = "Describe picture files, or this machine",
        .usage = "[FILE...]",
        .details = "Prints each file's format, size, sample type and channels. Without files,\n"
                   "prints the version, the CPU's code path and the GPUs.",
        .example = "photo.jpg",
        .run = run_info,
    },
    {0},
};

const command *find_command(const char *name) {
    for (const command *row = commands; row->name; row++)
        if (strcmp(row->name, name) == 0)
            return row;
    return NULL;
}
