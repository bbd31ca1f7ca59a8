#include "commands/commands.h"

#include <stdlib.h>
#include <string.h>

#include "args/suggestion.h"
#include "batch/job.h"
#include "cloud/settings.h"
#include "commands/help.h"
#include "console/report.h"
#include "pictures/files.h"

const command commands[] = {
    {
        .name = "blur",
        .summary = "Gaussian blur",
        .usage = "[options] INPUT... -o OUTPUT",
        .details =
            "Give --sigma, --size or both. Up to 31 taps for 8 bits, and 129 for 16, the\n"
            "result is that of OpenCV's GaussianBlur. With more, it is within 1 of the exact\n"
            "result.",
        .example = "--sigma 2 photo.jpg -o soft.png",
        .run = run_operation,
        .operation = &blur_operation,
    },
    {
        .name = "convolve",
        .summary = "Filter by weights of your own, or by a named kernel",
        .usage = "[options] INPUT... -o OUTPUT",
        .details =
            "Give --kernel, --kernel-file, or --kernel-x and --kernel-y. The names are box,\n"
            "sobel-x, sobel-y, laplacian, emboss and sharpen. The kernel is applied as it is\n"
            "written, as in OpenCV's filter2D.",
        .example = "--kernel '1 2 1; 2 4 2; 1 2 1' --normalize photo.jpg -o a.png",
        .run = run_operation,
        .operation = &convolve_operation,
    },
    {
        .name = "sharpen",
        .summary = "Unsharp mask",
        .usage = "[options] INPUT... -o OUTPUT",
        .details = "The result is picture + amount * (picture - blurred picture).",
        .example = "--sigma 1 --amount 1.5 photo.jpg -o crisp.png",
        .run = run_operation,
        .operation = &sharpen_operation,
    },
    {
        .name = "swirl",
        .summary = "Twist a picture about a point",
        .usage = "[options] INPUT... -o OUTPUT",
        .details = "Angles are in radians. Exponential is scikit-image's swirl, and quadratic is\n"
                   "ImageMagick's. Hyperbolic has its own defaults: nearest and replicate.",
        .example = "--strength 4 --radius 300 photo.jpg -o twisted.png",
        .run = run_operation,
        .operation = &swirl_operation,
    },
    {
        .name = "remap",
        .summary = "Move pixels as two maps say",
        .usage = "[options] INPUT... -o OUTPUT",
        .details =
            "Each output pixel is sampled from the position that the maps hold for it, where\n"
            "whole numbers are pixel centres. The output has the size of the maps.",
        .example = "--map-x x.pfm --map-y y.pfm photo.jpg -o moved.png",
        .run = run_operation,
        .operation = &remap_operation,
    },
    {
        .name = "split",
        .summary = "Write each channel as a grey picture",
        .usage = "[options] INPUT... -o PATTERN|FOLDER",
        .details = "The %d in the output's name becomes the channel's number, from 0.",
        .example = "photo.jpg -o plane%d.pgm",
        .run = run_operation,
        .operation = &split_operation,
    },
    {
        .name = "merge",
        .summary = "Join grey pictures as the channels of one",
        .usage = "[options] PLANE... -o OUTPUT",
        .details = "Give up to four, of one size and type: grey and alpha, RGB, or RGB and alpha.",
        .example = "r.pgm g.pgm b.pgm -o colour.png",
        .run = run_operation,
        .operation = &merge_operation,
    },
    {
        .name = "reorder",
        .summary = "Swap, add or drop channels",
        .usage = "[options] INPUT... -o OUTPUT",
        .details =
            "The input's channels are y, ya, rgb or rgba. Each letter of --to is one of them,\n"
            "or 0 for zero, or 1 for the full value. An a that the input lacks is opaque.",
        .example = "--to bgr photo.jpg -o swapped.png",
        .run = run_operation,
        .operation = &reorder_operation,
    },
    {
        .name = "convert",
        .summary = "Change the sample type, with a scale and an offset",
        .usage = "[options] INPUT... -o OUTPUT",
        .details = "The result is sample * scale + offset; integers are rounded and saturate.\n"
                   "Without --scale, values are kept, unless that would leave a blank picture.\n"
                   "From u8 to u16, give --scale 257 to keep white white, or --scale 1.",
        .example = "--type f32 --scale 0.00392 photo.jpg -o floats.pfm",
        .run = run_operation,
        .operation = &convert_operation,
    },
    {
        .name = "fill",
        .summary = "Paint a picture, or a rectangle of it, in one colour",
        .usage = "[options] INPUT... -o OUTPUT",
        .details = "The output has the input's size, type and channels.",
        .example = "--value 255,0,0 --rectangle 10,20,200,100 photo.jpg -o marked.png",
        .run = run_operation,
        .operation = &fill_operation,
    },
    {
        .name = "copy",
        .summary = "Crop a picture, or change its file format",
        .usage = "[options] INPUT... -o OUTPUT",
        .details = "Bit depth and alpha are kept where the output's format can hold them.",
        .example = "--crop 100,50,640,480 photo.jpg -o part.png",
        .run = run_operation,
        .operation = &copy_operation,
    },
    {
        .name = "cloud",
        .summary = "Make one coloured point cloud from RGB-D cameras",
        .usage = "[RIG.yaml] [options] -o OUTPUT",
        .details =
            "Describe the cameras in a rig file, or with --depth, --intrinsics and --poses.\n"
            "Intrinsics: a 3x3 or 4x4 as text, Open3D's JSON, or ROS or OpenCV YAML.\n"
            "Poses: 4x4 or 3x4 matrices, a Redwood log, a table, or Open3D's JSON.",
        .example = "--depth depth.png --intrinsics 525,525,319.5,239.5 -o scene.ply",
        .run = run_cloud,
        .options = cloud_options,
    },
    {
        .name = "doctor",
        .summary = "Find why your own CUDA program's picture is wrong",
        .usage = "[options] -- PROGRAM [ARGUMENT...]",
        .details = "Runs the program as it is, and names each mistake, its place and its fix.\n"
                   "Build it with -g to get files and lines. The exit status is 1 for a mistake.",
        .example = "--html report.html -- ./my_program input.pgm",
        .run = run_doctor,
        .options = doctor_options,
    },
    {
        .name = "diff",
        .summary = "Compare two pictures, and name the likely mistake",
        .usage = "[options] EXPECTED GOT",
        .details = "Counts the differences and recognises their usual shapes, such as a wrong\n"
                   "pitch, a missing strip or exchanged channels. The exit status is 0 if the\n"
                   "pictures are equal, 1 if they differ, and 2 for an error.",
        .example = "expected.png got.png -o where.png",
        .run = run_diff,
        .options = diff_options,
        .loads_pictures = true,
    },
    {
        .name = "info",
        .summary = "Describe picture files, or this machine",
        .usage = "[options] [FILE...]",
        .details = "Prints each file's format, size, sample type and channels. Without files,\n"
                   "prints the version, the CPU's code path and the GPUs.",
        .example = "photo.jpg",
        .run = run_info,
        .loads_pictures = true,
    },
    {
        .name = "man",
        .summary = "Print the manual page",
        .usage = "",
        .details = "It is in roff. Installing puts it where 'man warpix' finds it.",
        .example = "| man -l -",
        .run = run_manual,
    },
    {
        .name = "completion",
        .summary = "Print a script that completes commands and options in bash",
        .usage = "[bash]",
        .details = "Installing puts it where bash-completion finds it.",
        .example = "> ~/.local/share/bash-completion/completions/warpix",
        .run = run_completion,
    },
    {0},
};

const command *find_command(const char *name) {
    suggestion meant = {.typed = name, .length = strlen(name)};
    for (const command *row = commands; row->name; row++) {
        if (strcmp(row->name, name) == 0)
            return row;
        consider_name(&meant, row->name);
    }
    consider_name(&meant, "--help");
    consider_name(&meant, "--version");
    if (meant.best)
        report("'%s' is not a command: did you mean '%s'?", name, meant.best);
    else
        report("'%s' is not a command: give one that 'warpix --help' lists", name);
    return NULL;
}

option_tables options_of(const command *self) {
    if (self->operation)
        return (option_tables){{self->operation->options, job_options, load_options}, 3};
    option_tables tables = {0};
    if (self->options)
        tables.items[tables.count++] = self->options;
    if (self->loads_pictures)
        tables.items[tables.count++] = load_options;
    return tables;
}

parse_outcome parse_command(const command *self, void *const *settings, argument_list *arguments) {
    option_tables tables = options_of(self);
    option_group groups[MOST_OPTION_TABLES];
    for (int i = 0; i < tables.count; i++)
        groups[i] = (option_group){tables.items[i], settings[i]};
    argument_list rest;
    parse_outcome outcome = parse_step(self->name, groups, tables.count, arguments, &rest);
    if (outcome == PARSE_HELP)
        print_command_help(self);
    return outcome;
}

int exit_status_of(parse_outcome outcome) {
    return outcome == PARSE_REFUSED ? EXIT_ERROR : EXIT_SUCCESS;
}
