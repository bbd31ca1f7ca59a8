/* A shuffle as table look-ups.
 *
 * A group is as many pixels as one block holds samples, so it fills a block for each channel,
 * whether those are interleaved or planes. Each output block is the union of a look-up in each
 * input block and a constant. Only the tables know the sample's width and the layout. */
#include "cpu/features.h"
#include "cpu/parallel.h"
#include "cpu/vector_lookup.h"
#include "ops/channels/shuffle.h"

enum {
    GROUPS_AHEAD = 64,         /* the processor's own prefetching stops at each page */
    STREAMED_BYTES = 12 << 20, /* a smaller result is better left in the cache */
    LINE_STEPS = WPX_CACHE_LINE / VEC_BYTES,
    LEAST_STREAMED_LINES = 16 /* of a row, to repay its two ragged ends */
};

typedef struct tabled_shuffle {
    wpx_shuffle shuffle;
    uint8_t indices[WPX_MAX_CHANNELS][WPX_MAX_CHANNELS][VEC_BLOCK_BYTES]; /* [output][input] */
    uint8_t constants[WPX_MAX_CHANNELS][VEC_BLOCK_BYTES];
} tabled_shuffle;

typedef struct vec_tables {
    vec indices[WPX_MAX_CHANNELS][WPX_MAX_CHANNELS];
    vec constants[WPX_MAX_CHANNELS];
} vec_tables;

/* One side of a row: the first group's blocks, and the bytes from a group to the next. */
typedef struct side {
    uint8_t *blocks[WPX_MAX_CHANNELS];
    size_t stride;
    bool streams; /* is stored past the cache, in whole lines */
} side;

VEC_INLINE bool is_planar(const side *row) {
    return row->stride == VEC_BLOCK_BYTES;
}

/* Where a sample starts among its group's blocks, laid end to end. */
static int32_t place_in_group(const wpx_frame *frame, int32_t channel, int32_t pixel) {
    int32_t size = wpx_sample_bytes(frame->type);
    return frame->channels == 1 ? channel * VEC_BLOCK_BYTES + pixel * size
                                : (pixel * frame->channels + channel) * size;
}

static void make_tables(const wpx_task *task, tabled_shuffle *tables) {
    const wpx_routes *routes = wpx_routes_of(task);
    int32_t size = wpx_sample_bytes(task->dst->type);
    memset(tables->indices, VEC_NO_BYTE, sizeof tables->indices);
    for (int32_t c = 0; c < routes->outputs; c++) {
        for (int32_t pixel = 0; pixel < VEC_BLOCK_BYTES / size; pixel++) {
            int32_t to = place_in_group(task->dst, c, pixel);
            int32_t output = to / VEC_BLOCK_BYTES;
            to %= VEC_BLOCK_BYTES;
            if (routes->from[c] == WPX_CONSTANT_CHANNEL) {
                memcpy(&tables->constants[output][to], &routes->constant[c], (size_t)size);
                continue;
            }
            int32_t from = place_in_group(task->src, routes->from[c], pixel);
            for (int32_t byte = 0; byte < size; byte++)
                tables->indices[output][from / VEC_BLOCK_BYTES][to + byte] =
                    (uint8_t)(from % VEC_BLOCK_BYTES + byte);
        }
    }
}

/* A step takes a vector's worth of bytes from each plane, or that many for each channel in a row.
 */
VEC_INLINE void prefetch_step(const side *row, size_t group, int channels) {
    VEC_UNROLL
    for (int c = 0; c < channels; c++) {
        const uint8_t *first = is_planar(row) ? row->blocks[c] : row->blocks[0] + c * VEC_BYTES;
        __builtin_prefetch(first + group * row->stride);
    }
}

VEC_INLINE void make_step(const vec_tables *tables, const side *src, size_t group, vec *made,
                          int inputs, int outputs) {
    prefetch_step(src, group + GROUPS_AHEAD, inputs);
    vec blocks[WPX_MAX_CHANNELS];
    VEC_UNROLL
    for (int i = 0; i < inputs; i++)
        blocks[i] = vec_load_blocks(src->blocks[i] + group * src->stride, src->stride);
    VEC_UNROLL
    for (int o = 0; o < outputs; o++) {
        made[o] = tables->constants[o];
        VEC_UNROLL
        for (int i = 0; i < inputs; i++)
            made[o] |= vec_lookup(blocks[i], tables->indices[o][i]);
    }
}

/* A step is a group for each block of a vector. It reads all before it writes: in place is safe. */
VEC_INLINE void store_steps(const vec_tables *tables, side src, side dst, size_t steps, int inputs,
                            int outputs) {
    for (size_t group = 0; group < steps * VEC_BLOCKS; group += VEC_BLOCKS) {
        vec made[WPX_MAX_CHANNELS];
        make_step(tables, &src, group, made, inputs, outputs);
        prefetch_step(&dst, group + GROUPS_AHEAD, outputs);
        VEC_UNROLL
        for (int o = 0; o < outputs; o++)
            vec_store_blocks(dst.blocks[o] + group * dst.stride, dst.stride, made[o]);
    }
}

/* These two finish each cache line before they start the next: one that leaves in parts is slow. */
VEC_INLINE void stream_planes(const side *dst, size_t group, vec made[][WPX_MAX_CHANNELS],
                              int outputs) {
    VEC_UNROLL
    for (int o = 0; o < outputs; o++) {
        VEC_UNROLL
        for (int step = 0; step < LINE_STEPS; step++)
            vec_stream(dst->blocks[o] + group * VEC_BLOCK_BYTES + step * VEC_BYTES, made[step][o]);
    }
}

VEC_INLINE void stream_interleaved(const side *dst, size_t group, vec made[][WPX_MAX_CHANNELS],
                                   int outputs) {
    VEC_UNROLL
    for (int g = 0; g < LINE_STEPS * VEC_BLOCKS; g++) {
        VEC_UNROLL
        for (int o = 0; o < outputs; o++)
            vec_stream_block(dst->blocks[0] + ((group + g) * outputs + o) * VEC_BLOCK_BYTES,
                             made[g / VEC_BLOCKS][o], g % VEC_BLOCKS);
    }
}

VEC_INLINE void stream_steps(const vec_tables *tables, side src, side dst, size_t steps, int inputs,
                             int outputs) {
    for (size_t group = 0; group < steps * VEC_BLOCKS; group += LINE_STEPS * VEC_BLOCKS) {
        vec made[LINE_STEPS][WPX_MAX_CHANNELS];
        VEC_UNROLL
        for (int step = 0; step < LINE_STEPS; step++)
            make_step(tables, &src, group + step * VEC_BLOCKS, made[step], inputs, outputs);
        if (is_planar(&dst))
            stream_planes(&dst, group, made, outputs);
        else
            stream_interleaved(&dst, group, made, outputs);
    }
    vec_finish_streaming();
}

VEC_INLINE void run_steps(const tabled_shuffle *shuffle, side src, side dst, size_t steps,
                          int inputs, int outputs) {
    vec_tables tables;
    VEC_UNROLL
    for (int o = 0; o < outputs; o++) {
        tables.constants[o] = vec_load_blocks(shuffle->constants[o], 0);
        VEC_UNROLL
        for (int i = 0; i < inputs; i++)
            tables.indices[o][i] = vec_load_blocks(shuffle->indices[o][i], 0);
    }
    if (dst.streams)
        stream_steps(&tables, src, dst, steps, inputs, outputs);
    else
        store_steps(&tables, src, dst, steps, inputs, outputs);
}

VEC_INLINE void run_with_inputs(const tabled_shuffle *tables, side src, side dst, size_t steps,
                                int inputs) {
    int32_t outputs = tables->shuffle.routes.outputs;
    if (outputs == 1)
        run_steps(tables, src, dst, steps, inputs, 1);
    else if (outputs == 2)
        run_steps(tables, src, dst, steps, inputs, 2);
    else if (outputs == 3)
        run_steps(tables, src, dst, steps, inputs, 3);
    else
        run_steps(tables, src, dst, steps, inputs, 4);
}

static side side_of(const wpx_frame *frames, int32_t channels) {
    side row = {.stride = (size_t)frames->channels * VEC_BLOCK_BYTES};
    for (int32_t c = 0; c < WPX_MAX_CHANNELS; c++) {
        int32_t own = c < channels ? c : 0;
        row.blocks[c] =
            frames->channels == 1 ? frames[own].data : frames->data + own * VEC_BLOCK_BYTES;
    }
    return row;
}

static void run(const wpx_task *row, size_t steps, bool streams) {
    const tabled_shuffle *tables = (const tabled_shuffle *)row->plan;
    const wpx_routes *routes = wpx_routes_of(row);
    side src = side_of(row->src, routes->inputs);
    side dst = side_of(row->dst, routes->outputs);
    dst.streams = streams;
    if (routes->inputs == 0)
        run_with_inputs(tables, src, dst, steps, 0);
    else if (routes->inputs == 1)
        run_with_inputs(tables, src, dst, steps, 1);
    else if (routes->inputs == 2)
        run_with_inputs(tables, src, dst, steps, 2);
    else if (routes->inputs == 3)
        run_with_inputs(tables, src, dst, steps, 3);
    else
        run_with_inputs(tables, src, dst, steps, 4);
}

/* The pixels from `first` on are fewer than a step, so they take one in a buffer. */
static void run_ragged_end(const wpx_task *row, int32_t first) {
    uint8_t in[WPX_MAX_CHANNELS * VEC_BYTES] = {0};
    uint8_t out[WPX_MAX_CHANNELS * VEC_BYTES];
    size_t src_pixel = (size_t)wpx_pixel_bytes(row->src);
    size_t dst_pixel = (size_t)wpx_pixel_bytes(row->dst);
    size_t pixels = (size_t)(row->dst->width - first);
    wpx_task buffered = *row;
    for (int i = 0; i < WPX_MAX_OPERANDS; i++) {
        buffered.src[i].data = in + i * VEC_BYTES;
        buffered.dst[i].data = out + i * VEC_BYTES;
    }
    for (int i = 0; i < WPX_MAX_OPERANDS && row->src[i].data; i++)
        memcpy(buffered.src[i].data, row->src[i].data + first * src_pixel, pixels * src_pixel);
    run(&buffered, 1, false);
    for (int i = 0; i < WPX_MAX_OPERANDS && row->dst[i].data; i++)
        memcpy(row->dst[i].data + first * dst_pixel, buffered.dst[i].data, pixels * dst_pixel);
}

static void shuffle_row(const wpx_task *row) {
    int32_t step_pixels = VEC_BYTES / wpx_sample_bytes(row->dst->type);
    int32_t steps = row->dst->width / step_pixels;
    run(row, (size_t)steps, false);
    if (row->dst->width % step_pixels)
        run_ragged_end(row, steps * step_pixels);
}

static wpx_task part_of(const wpx_task *row, int32_t first, int32_t width) {
    wpx_task part = *row;
    for (int i = 0; i < WPX_MAX_OPERANDS; i++) {
        if (part.src[i].data)
            part.src[i].data += (size_t)first * wpx_pixel_bytes(row->src);
        if (part.dst[i].data)
            part.dst[i].data += (size_t)first * wpx_pixel_bytes(row->dst);
        part.src[i].width = part.dst[i].width = width;
    }
    return part;
}

/* The first pixel that starts a cache line in every output, or the width if none does. */
static int32_t first_on_a_line(const wpx_task *row) {
    const wpx_frame *dst = row->dst;
    for (int i = 1; i < WPX_MAX_OPERANDS && dst[i].data; i++)
        if (((uintptr_t)dst[i].data - (uintptr_t)dst->data) % WPX_CACHE_LINE)
            return dst->width;
    for (int32_t x = 0; x < WPX_MIN(WPX_CACHE_LINE, dst->width); x++)
        if ((uintptr_t)(dst->data + x * wpx_pixel_bytes(dst)) % WPX_CACHE_LINE == 0)
            return x;
    return dst->width;
}

static void stream_row(const wpx_task *row) {
    int32_t line_pixels = WPX_CACHE_LINE / wpx_sample_bytes(row->dst->type);
    int32_t first = first_on_a_line(row);
    int32_t lines = (row->dst->width - first) / line_pixels;
    if (lines < LEAST_STREAMED_LINES) {
        shuffle_row(row);
        return;
    }
    int32_t end = first + lines * line_pixels;
    wpx_task head = part_of(row, 0, first);
    wpx_task body = part_of(row, first, end - first);
    wpx_task tail = part_of(row, end, row->dst->width - end);
    shuffle_row(&head);
    run(&body, (size_t)lines * LINE_STEPS, true);
    shuffle_row(&tail);
}

static bool suits_streaming(const wpx_task *task) {
    const wpx_frame *dst = task->dst;
    int64_t samples = (int64_t)dst->width * dst->height * wpx_routes_of(task)->outputs;
    return dst->data != task->src->data &&
           samples * wpx_sample_bytes(dst->type) >= STREAMED_BYTES && wpx_cpu_gains_by_streaming();
}

wpx_status wpx_shuffle_simd(const wpx_task *task) {
    tabled_shuffle tables = {.shuffle = *(const wpx_shuffle *)task->plan};
    make_tables(task, &tables);
    wpx_task tabled = *task;
    tabled.plan = &tables.shuffle.plan;
    return wpx_for_each_row(&tabled, suits_streaming(task) ? stream_row : shuffle_row);
}
