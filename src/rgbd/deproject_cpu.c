/* The passes over a rig's rows on the CPU: shadows, counts, then points. */
#include "base/error.h"
#include "cpu/parallel.h"
#include "kernels/stage.h"
#include "rgbd/deproject.h"
#include "rgbd/shadow.h"

enum {
    SCRATCH_ROWS = 6 /* two rows of sights; or one, and colours */
};

/* The rows of all cameras are numbered through. */
typedef struct row_passes {
    const wpx_deprojection *job;
    const wpx_row_kernels *kernels;
    int32_t first_rows[WPX_MAX_CAMERAS + 1];
    int64_t scratch_stride; /* in words */
} row_passes;

/* *camera is a guess that is not too late, and becomes the row's. */
static wpx_depth_row find_row(const row_passes *passes, int32_t row, int32_t *camera) {
    while (row >= passes->first_rows[*camera + 1])
        ++*camera;
    return (wpx_depth_row){&passes->job->rig->table.cameras[*camera],
                           &passes->job->captures[*camera], row - passes->first_rows[*camera]};
}

static wpx_row_sights sights_in(const row_passes *passes, void *scratch, int64_t which) {
    float *first = (float *)scratch + 3 * which * passes->scratch_stride;
    return (wpx_row_sights){first, first + passes->scratch_stride,
                            first + 2 * passes->scratch_stride};
}

static wpx_spot spot_of(wpx_row_sights sights, int32_t column) {
    return (wpx_spot){sights.x[column], sights.y[column], sights.depth[column]};
}

static uint32_t *shadows_of(const row_passes *passes, const wpx_camera *camera) {
    return wpx_ledger_shadows(passes->job->cloud) + camera->color.first_shadow;
}

/* The least of several depths has no order, so threads may meet here. */
static void darken(uint32_t *shadows, int32_t width, wpx_box box, uint32_t depth) {
    for (int64_t y = box.top; y <= box.bottom; y++)
        for (int32_t x = box.left; x <= box.right; x++) {
            uint32_t *shadow = shadows + y * width + x;
            uint32_t seen = __atomic_load_n(shadow, __ATOMIC_RELAXED);
            while (depth < seen && !__atomic_compare_exchange_n(shadow, &seen, depth, true,
                                                                __ATOMIC_RELAXED, __ATOMIC_RELAXED))
                continue;
        }
}

/* Fills one more column too. Nothing is seen there, or below the last row. */
static void sight_row(const row_passes *passes, wpx_depth_row from, wpx_row_sights sights) {
    bool exists = from.row < from.camera->height;
    if (exists)
        passes->kernels->sight(from, sights);
    for (int32_t x = exists ? from.camera->width : 0; x <= from.camera->width; x++)
        sights.x[x] = sights.y[x] = sights.depth[x] = NAN;
}

static void cast_shadows(const void *argument, int32_t begin, int32_t end, void *scratch) {
    const row_passes *passes = argument;
    for (int32_t row = begin, camera = 0; row < end; row++) {
        wpx_depth_row from = find_row(passes, row, &camera);
        const wpx_color_sensor *sensor = &from.camera->color;
        if (!sensor->width || !from.capture->color.data)
            continue;
        wpx_row_sights above = sights_in(passes, scratch, row % 2);
        wpx_row_sights below = sights_in(passes, scratch, 1 - row % 2);
        if (row == begin || from.row == 0)
            sight_row(passes, from, above);
        from.row++;
        sight_row(passes, from, below);
        for (int32_t x = 0; x < from.camera->width; x++) {
            wpx_spot corners[] = {spot_of(above, x), spot_of(above, x + 1), spot_of(below, x),
                                  spot_of(below, x + 1)};
            darken(shadows_of(passes, from.camera), sensor->width, wpx_shadow_box(sensor, corners),
                   wpx_bits_of(corners[0].depth));
            float farthest = wpx_farthest(corners);
            for (int i = 0; i < 4; i++)
                darken(shadows_of(passes, from.camera), sensor->width,
                       wpx_rim_box(sensor, corners[i], farthest), wpx_bits_of(corners[i].depth));
        }
    }
}

static void count_rows(const void *argument, int32_t begin, int32_t end, void *scratch) {
    (void)scratch;
    const row_passes *passes = argument;
    int32_t *starts = wpx_ledger_starts(passes->job->cloud);
    for (int32_t row = begin, camera = 0; row < end; row++) {
        wpx_depth_row from = find_row(passes, row, &camera);
        starts[row] =
            passes->job->cloud->organized ? from.camera->width : passes->kernels->count(from);
    }
}

/* Turns each row's count into its start, and adds the end of the last. */
static wpx_cloud_counts add_up(const row_passes *passes) {
    int32_t *starts = wpx_ledger_starts(passes->job->cloud);
    wpx_cloud_counts counts = {.cameras = passes->job->rig->count};
    for (int32_t camera = 0; camera < counts.cameras; camera++)
        for (int32_t row = passes->first_rows[camera]; row < passes->first_rows[camera + 1];
             row++) {
            int32_t count = starts[row];
            starts[row] = counts.total;
            counts.total += count;
            counts.of_camera[camera] += count;
        }
    starts[passes->first_rows[counts.cameras]] = counts.total;
    return counts;
}

static void find_colors(const row_passes *passes, wpx_depth_row from, void *scratch,
                        uint32_t *colors) {
    const wpx_capture *capture = from.capture;
    if (!capture->color.data) {
        memset(colors, 0, sizeof *colors * from.camera->width);
    } else if (!from.camera->color.width) {
        passes->kernels->read_colors(from, colors);
    } else {
        wpx_row_sights sights = sights_in(passes, scratch, 1);
        passes->kernels->sight(from, sights);
        for (int32_t x = 0; x < from.camera->width; x++)
            colors[x] = wpx_color_seen(&capture->color, capture->is_bgr,
                                       shadows_of(passes, from.camera), spot_of(sights, x));
    }
}

static void write_rows(const void *argument, int32_t begin, int32_t end, void *scratch) {
    const row_passes *passes = argument;
    const wpx_deprojection *job = passes->job;
    const wpx_cloud *cloud = job->cloud;
    const int32_t *starts = wpx_ledger_starts(cloud);
    for (int32_t row = begin, camera = 0; row < end; row++) {
        wpx_depth_row from = find_row(passes, row, &camera);
        find_colors(passes, from, scratch, scratch);
        wpx_row_output to = {&job->rig->table.to_world[camera],
                             cloud->layout,
                             cloud->organized,
                             starts[row + 1] - starts[row],
                             job->points + (int64_t)starts[row] * wpx_point_bytes(cloud->layout),
                             job->sources ? job->sources + starts[row] : NULL};
        passes->kernels->write(from, scratch, to);
    }
}

wpx_status wpx_deproject_cpu(const wpx_deprojection *job) {
    const wpx_rig *rig = job->rig;
    row_passes passes = {
        job, .kernels = WPX_CPU_KERNEL(job->context, &wpx_reference_rows, &wpx_simd_rows)};
    for (int32_t i = 0; i < rig->count; i++) {
        const wpx_camera *camera = &rig->table.cameras[i];
        passes.first_rows[i + 1] = passes.first_rows[i] + camera->height;
        passes.scratch_stride = WPX_MAX(passes.scratch_stride, camera->width + WPX_ROW_SLACK);
    }
    int32_t threads = job->context->threads;
    int32_t rows = passes.first_rows[rig->count];
    int64_t row_cost = wpx_point_bytes(job->cloud->layout) * wpx_divide_up(rig->needs.pixels, rows);
    wpx_row_work work = {"deproject", cast_shadows,
                         &passes,     rows,
                         row_cost,    SCRATCH_ROWS * sizeof(float) * (size_t)passes.scratch_stride};
    if (rig->needs.shadows) {
        memset(wpx_ledger_shadows(job->cloud), (uint8_t)WPX_NO_SHADOW,
               sizeof(uint32_t) * (size_t)rig->needs.shadows);
        WPX_TRY(wpx_parallel_rows(threads, &work));
    }
    work.run = count_rows;
    WPX_TRY(wpx_parallel_rows(job->cloud->organized ? 1 : threads, &work));
    wpx_cloud_counts counts = add_up(&passes);
    work.run = write_rows;
    WPX_TRY(wpx_parallel_rows(threads, &work));
    *wpx_ledger_counts(job->cloud) = counts;
    return WPX_OK;
}
