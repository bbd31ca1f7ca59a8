#include "doctor/rules/grid_fit.h"

enum {
    MOST_PLANES = 64
};

typedef struct search {
    const launch_facts *launch;
    const access *used;
    bool uses_y;
    uint64_t begin;
    uint64_t room;
    extent tile;
    shortfall best;
} search;

extent covered_by(const shortfall *gap) {
    const image_shape *shape = &gap->shape;
    uint64_t x = gap->launch.grid.x * gap->tile.x;
    uint64_t y = gap->launch.grid.y * gap->tile.y;
    return (extent){x < shape->width ? x : shape->width, y < shape->height ? y : shape->height, 1};
}

/* Whether `blocks` is `size` divided by one of the block's sides, rounded either way. */
static bool is_sized_for(uint64_t blocks, extent block, uint64_t size) {
    return blocks - size / block.x <= 1 || blocks - size / block.y <= 1;
}

static grid_fault fault_of(const search *job, const image_shape *shape, extent covered) {
    extent grid = job->launch->grid;
    extent block = job->launch->block;
    if (job->tile.x != block.x)
        return grid.x > 1 && grid.y > 1 && grid.x - shape->width / block.x <= 1 &&
                       grid.y - shape->height / block.y <= 1
                   ? GRID_FOR_BLOCKS
                   : GRID_FITS;
    if (shape->height > 1 && grid.y * block.y == 1)
        return job->uses_y ? GRID_FLAT : GRID_FITS;
    if (shape->width - covered.x < block.x && shape->height - covered.y < block.y)
        return GRID_ROUNDED_DOWN;
    if (shape->height > 1 && is_sized_for(grid.x, block, shape->height) &&
        is_sized_for(grid.y, block, shape->width))
        return GRID_EXCHANGED;
    return GRID_TOO_SMALL;
}

/* The writes lie within what the grid covers, and reach its edge wherever the image goes on. A
 * kernel may still skip a border, or a channel. */
static bool writes_fit(spans written, const image_shape *shape, extent covered) {
    uint64_t last = end_of(written) - 1 - shape->begin;
    uint64_t row = last / shape->stride;
    uint64_t column = last % shape->stride / shape->pixel_bytes;
    if ((covered.y < shape->height && row + 1 != covered.y) ||
        (covered.x < shape->width && column + 1 != covered.x) || row >= covered.y ||
        column >= covered.x || 2 * size_of(written) <= covered.x * covered.y * shape->pixel_bytes)
        return false;
    spans reach = rectangle(shape->begin, covered.x * shape->pixel_bytes, covered.y, shape->stride);
    bool is_within = shared_size(reach, written) == size_of(written);
    free_spans(&reach);
    return is_within;
}

/* A kernel that skips the first rows and columns has no use for as many at the far sides. */
static bool misses_only_border(spans written, const image_shape *shape, extent covered) {
    uint64_t first = begin_of(written) - shape->begin;
    return shape->width - covered.x <= first % shape->stride / shape->pixel_bytes &&
           shape->height - covered.y <= first / shape->stride;
}

static void try_shape(search *job, image_shape shape, bool is_stated) {
    const sizes *told = &job->launch->sizes;
    shape.begin = job->begin;
    if (!shape.width || !shape.height || shape.stride / shape.pixel_bytes < shape.width ||
        shape.width * shape.pixel_bytes > job->room ||
        shape.height - 1 > (job->room - shape.width * shape.pixel_bytes) / shape.stride)
        return;
    shortfall gap = {
        .launch = *job->launch, .shape = shape, .tile = job->tile, .is_stated = is_stated};
    extent covered = covered_by(&gap);
    bool is_narrow = covered.x < shape.width;
    bool is_short = covered.y < shape.height;
    /* A kernel that is told the size that its grid covers was meant for a part. */
    bool is_part = (is_narrow && has_size(told, covered.x) && covered.x != shape.height) ||
                   (is_short && has_size(told, covered.y) && covered.y != shape.width &&
                    (covered.y > 1 || !is_stated));
    if (!(is_narrow || is_short) || is_part)
        return;
    grid_fault fault = gap.fault = fault_of(job, &shape, covered);
    bool fills_buffer = shape.height * shape.stride == job->used->buffer->bytes;
    if (fault == GRID_FITS || (fault == GRID_TOO_SMALL && !(is_stated && fills_buffer)))
        return;
    int rank = 2 * (fault != GRID_TOO_SMALL) + is_stated;
    int best_rank = job->best.fault == GRID_FITS
                        ? -1
                        : 2 * (job->best.fault != GRID_TOO_SMALL) + job->best.is_stated;
    if (rank <= best_rank)
        return;
    /* Of several planes or frames in one buffer, the first stands for all. */
    uint64_t whole = shape.height * shape.stride;
    bool is_first = is_stated && shape.height > 1 && job->room % whole == 0;
    span part = {0, job->begin + (is_first ? whole : job->room)};
    spans written = both_of(job->used->written, (spans){&part, 1});
    if (written.count && writes_fit(written, &shape, covered) &&
        !misses_only_border(written, &shape, covered))
        job->best = gap;
    free_spans(&written);
}

static void try_pixel(search *job, uint64_t pixel) {
    const buffer *which = job->used->buffer;
    const sizes *told = &job->launch->sizes;
    spans written = job->used->written;
    if (which->pitch && which->width % pixel == 0) {
        try_shape(job, (image_shape){0, which->width / pixel, which->rows, pixel, which->pitch},
                  true);
        try_shape(job, (image_shape){0, which->width / pixel, which->rows, pixel, which->width},
                  true);
    }
    if (job->room % pixel == 0 && !which->pitch)
        try_shape(job, (image_shape){0, job->room / pixel, 1, pixel, job->room},
                  has_count(told, job->room / pixel));
    for (size_t i = 0; i < told->count; i++) {
        uint64_t width = told->items[i];
        uint64_t stride = which->pitch                         ? which->pitch
                          : stride_of(written) > width * pixel ? stride_of(written)
                                                               : width * pixel;
        try_shape(job, (image_shape){0, width, 1, pixel, stride}, true);
        for (size_t k = 0; k < told->count; k++)
            if (k != i || width * width * pixel == job->room)
                try_shape(job, (image_shape){0, width, told->items[k], pixel, stride}, true);
    }
    /* With no sizes told, a row is the writes' stride, or their share for each row of threads. */
    uint64_t row = stride_of(written);
    uint64_t thread_rows = job->launch->grid.y * job->launch->block.y;
    if (!thread_rows || job->launch->grid.z * job->launch->block.z > 1)
        return;
    if (!row)
        row = (end_of(written) - job->begin) / thread_rows;
    if (row && !which->pitch && row % pixel == 0 && job->room % row == 0)
        try_shape(job, (image_shape){0, row / pixel, job->room / row, pixel, row}, false);
}

static void try_pixels(search *job) {
    uint64_t size = job->used->touch.write_size;
    for (uint64_t pixel = size; pixel <= MOST_PIXEL_BYTES; pixel += size)
        try_pixel(job, pixel);
}

static spans whole_of(const image_shape *shape) {
    return rectangle(shape->begin, shape->width * shape->pixel_bytes, shape->height, shape->stride);
}

static shortfall find_strips(search job) {
    extent block = job.launch->block;
    /* The threads around a tile may only load its halo. */
    for (uint64_t halo = 0; job.best.fault == GRID_FITS && halo < block.x && halo < block.y;
         halo += 2) {
        job.tile = (extent){block.x - halo, block.y - halo, 1};
        try_pixels(&job);
    }
    shortfall found = job.best;
    if (found.fault != GRID_FITS) {
        const image_shape *shape = &found.shape;
        extent covered = covered_by(&found);
        spans reached =
            rectangle(shape->begin, covered.x * shape->pixel_bytes, covered.y, shape->stride);
        found.missing = whole_of(shape);
        remove_spans(&found.missing, reached);
        free_spans(&reached);
    }
    return found;
}

/* Whether the launch reads just the first `1 / parts` of something that is all there. */
static bool reads_first_part(const operation *launch, uint64_t parts) {
    for (size_t i = 0; i < launch->access_count; i++) {
        spans read = launch->accesses[i].read;
        if (read.count == 1 && !begin_of(read) &&
            end_of(read) * parts == size_of(launch->accesses[i].buffer->defined))
            return true;
    }
    return false;
}

/* A 1-D launch of a kernel that moves its pixels, as a transpose does, shows in what it reads. */
static shortfall find_flat_scatter(const operation *launch, const access *used) {
    shortfall found = {
        .launch = launch->launch, .shape = stated_shape(launch, used->buffer), .is_stated = true};
    const image_shape *shape = &found.shape;
    if (shape->width && !used->buffer->pitch && !used->read.count &&
        size_of(used->written) <= (shape->width + shape->height) * shape->pixel_bytes &&
        (reads_first_part(launch, shape->height) || reads_first_part(launch, shape->width))) {
        found.fault = GRID_FLAT_SCATTER;
        found.missing = whole_of(shape);
        remove_spans(&found.missing, used->written);
    }
    return found;
}

static shortfall find_planes(const operation *launch, const access *used) {
    const sizes *told = &launch->launch.sizes;
    uint64_t bytes = used->buffer->bytes;
    uint64_t plane = size_of(used->written);
    uint64_t planes = bytes / plane;
    /* A kernel that is told of one plane was meant for one. */
    if (plane != end_of(used->written) || bytes % plane || planes > MOST_PLANES ||
        has_size(told, 1) || !(has_size(told, planes) || reads_first_part(launch, planes)))
        return (shortfall){.fault = GRID_FITS};
    return (shortfall){.launch = launch->launch,
                       .shape = {0, planes, 1, plane, bytes},
                       .fault = GRID_ONE_PLANE,
                       .is_stated = has_size(told, planes),
                       .missing = rectangle(plane, bytes - plane, 1, bytes)};
}

shortfall find_shortfall(const operation *launch, const access *used, name kernel) {
    const buffer *which = used->buffer;
    const word *given = argument_into(launch->record, which);
    const launch_facts *facts = &launch->launch;
    uint64_t begin = given ? given->value - which->address : 0;
    search job = {facts, used, kernel.uses_y, begin, which->bytes - begin, .best.fault = GRID_FITS};
    if (!used->touch.write_size || !used->written.count || used->touch.atomic ||
        begin_of(used->written) < begin ||
        size_of(used->written) == (which->pitch ? which->width * which->rows : which->bytes) ||
        !threads_of(facts))
        return job.best;
    shortfall found = find_strips(job);
    if (found.fault == GRID_FITS && kernel.uses_y && facts->grid.y * facts->block.y == 1)
        found = find_flat_scatter(launch, used);
    if (found.fault == GRID_FITS && kernel.uses_z && facts->grid.z * facts->block.z == 1)
        found = find_planes(launch, used);
    return found;
}

image_shape stated_shape(const operation *launch, const buffer *which) {
    const sizes *told = &launch->launch.sizes;
    uint64_t bytes = which->pitch ? which->width * which->rows : which->bytes;
    /* The width is usually given first, and a square's two sizes are one. */
    for (size_t apart = 1; apart <= told->count; apart++) {
        for (size_t i = 0; i < told->count; i++) {
            uint64_t width = told->items[i];
            uint64_t height = told->items[(i + apart) % told->count];
            uint64_t pixel = bytes / (width * height);
            if (width > 1 && height > 1 && bytes % (width * height) == 0 &&
                pixel <= MOST_PIXEL_BYTES)
                return (image_shape){0, width, height, pixel, width * pixel};
        }
    }
    return (image_shape){0};
}
