// Runs a program from u8 as look-ups in tables, which each block copies to shared memory.
//
// A warp brings 1024 pixels into shared memory. In a round, each lane parts its pixels into a run
// of bytes for each channel, and makes a chunk of results for each channel from those. Wider
// results take more rounds, so that a lane's chunks lie as close together as they do for u8.
#include "kernels/pointwise/spans.cuh"
#include "kernels/shuffle/planes.cuh"

namespace wpx {
namespace {

constexpr int WARPS = 4;
constexpr int LANE_CHUNKS = 2; // of each channel; with one, finding the span is a third of the work
constexpr int SPAN = LANE_CHUNKS * WARP * CHUNK;
constexpr int IN_PITCH =
    stage_chunks(LANE_CHUNKS) * CHUNK; // of the source's planes in shared memory
constexpr int IN_CHUNKS = WPX_MAX_CHANNELS * stage_chunks(LANE_CHUNKS);

template <int OUT>
struct Job {
    static constexpr int TABLE_BYTES = OUT * WPX_TABLE_ENTRIES;
    static constexpr int PAIRS =
        WPX_MIN(WPX_MAX_CHANNELS * TABLE_BYTES, int(WPX_MOST_GPU_TABLE_BYTES)) / sizeof(uint2);
    Spans spans;
    int from[WPX_MAX_CHANNELS];
    int table_offsets[WPX_MAX_CHANNELS];
    int pairs; // that are in use
    uint2 tables[PAIRS];
};

// The COUNT words of shared memory at `bytes`, whose alignment is the same in every lane.
template <int COUNT>
__device__ void read_words(const uint8_t *bytes, uint32_t *words) {
    int shift = misalignment(bytes);
    if (COUNT % CHUNK_WORDS == 0 && shift == 0) {
#pragma unroll
        for (int i = 0; i < COUNT / CHUNK_WORDS; i++)
            unpack(reinterpret_cast<const uint4 *>(bytes)[i], words + i * CHUNK_WORDS);
        return;
    }
    const uint32_t *aligned = reinterpret_cast<const uint32_t *>(bytes - shift % 4);
#pragma unroll
    for (int i = 0; i < COUNT; i++)
        words[i] = __funnelshift_r(aligned[i], aligned[i + 1], 8 * shift);
}

template <int CHANNELS, int WORDS>
__device__ void read_interleaved(const uint8_t *row, int x, uint32_t *planes) {
    uint32_t pixels[CHANNELS * WORDS];
    read_words<CHANNELS * WORDS>(row + x * CHANNELS, pixels);
    transpose<1, CHANNELS, 4 * WORDS, WORDS>(pixels, planes);
}

// Gives WORDS words of each channel, from pixel `x` on.
template <int WORDS>
__device__ void read_channels(const Layout &from, const Spot &spot, const uint8_t *stage, int x,
                              uint32_t *planes) {
    const uint8_t *row = stage + misalignment(spot.src);
    if (from.step == 4) {
        read_interleaved<4, WORDS>(row, x, planes);
    } else if (from.step == 3) {
        read_interleaved<3, WORDS>(row, x, planes);
    } else if (from.step == 2) {
        read_interleaved<2, WORDS>(row, x, planes);
    } else {
#pragma unroll
        for (int c = 0; c < WPX_MAX_CHANNELS; c++)
            if (c < from.planes)
                read_words<WORDS>(stage + c * IN_PITCH +
                                      misalignment(spot.src + c * spot.src_plane_stride) + x,
                                  planes + c * WORDS);
    }
}

// Makes a chunk of results from channel `from` of `planes`.
template <int OUT>
__device__ void look_up(uint32_t table, int from, const uint32_t *planes, uint32_t *chunk) {
    constexpr int WORDS = CHUNK_WORDS / OUT;
#pragma unroll
    for (int i = 0; i < WORDS; i++) {
        uint32_t word = planes[i];
#pragma unroll
        for (int c = 1; c < WPX_MAX_CHANNELS; c++)
            word = from == c ? planes[c * WORDS + i] : word;
        uint32_t found[4];
#pragma unroll
        for (int byte = 0; byte < 4; byte++)
            found[byte] =
                shared_value<Unsigned<OUT>>(__dp4a(word, unsigned(OUT) << 8 * byte, table));
#pragma unroll
        for (int k = 0; k < OUT; k++)
            chunk[i * OUT + k] = pack<OUT>(found + k * 4 / OUT);
    }
}

template <int OUT>
__device__ void write_channels(const Layout &to, uint8_t *start, int64_t plane_stride, int pixels,
                               uint4 *stage, const uint32_t *planes) {
    if (to.step == 4 * OUT) {
        write_interleaved<OUT, 4>(start, pixels, stage, planes);
    } else if (to.step == 3 * OUT) {
        write_interleaved<OUT, 3>(start, pixels, stage, planes);
    } else if (to.step == 2 * OUT) {
        write_interleaved<OUT, 2>(start, pixels, stage, planes);
    } else {
#pragma unroll
        for (int c = 0; c < WPX_MAX_CHANNELS; c++)
            if (c < to.planes)
                Span<1>(start + c * plane_stride, pixels * OUT, stage)
                    .write(planes + c * CHUNK_WORDS);
    }
}

template <int OUT>
__global__ void __launch_bounds__(WARPS *WARP) run_tables(const __grid_constant__ Job<OUT> job) {
    constexpr int WORDS = CHUNK_WORDS / OUT, ROUND_PIXELS = WARP * CHUNK / OUT;
    __shared__ uint4 stages[WARPS][IN_CHUNKS + stage_chunks(WPX_MAX_CHANNELS)];
    __shared__ uint2 tables[Job<OUT>::PAIRS];
    uint4 *stage = stages[threadIdx.x / WARP];
    uint8_t *in = reinterpret_cast<uint8_t *>(stage);
    const Layout &from = job.spans.from, &to = job.spans.to;
    await_earlier_work();
    Spot spot = job.spans.spot();
    for (int plane = 0; plane < from.planes; plane++)
        Staged(spot.src + plane * spot.src_plane_stride, spot.pixels * from.step, 1,
               in + plane * IN_PITCH)
            .request();
    __pipeline_commit();
    for (int i = threadIdx.x; i < job.pairs; i += WARPS * WARP)
        tables[i] = job.tables[i];
    __pipeline_wait_prior(0);
    __syncthreads();

#pragma unroll 1
    for (int x = 0; x < spot.pixels; x += ROUND_PIXELS) {
        uint32_t planes[WPX_MAX_CHANNELS * WORDS] = {},
                                           results[WPX_MAX_CHANNELS * CHUNK_WORDS] = {};
        read_channels<WORDS>(from, spot, in, x + threadIdx.x % WARP * 4 * WORDS, planes);
#pragma unroll
        for (int c = 0; c < WPX_MAX_CHANNELS; c++)
            if (c < to.channels)
                look_up<OUT>(shared_address(tables) + job.table_offsets[c], job.from[c], planes,
                             results + c * CHUNK_WORDS);
        write_channels<OUT>(to, spot.dst + x * to.step, spot.dst_plane_stride,
                            min(ROUND_PIXELS, spot.pixels - x), stage + IN_CHUNKS, results);
    }
}

template <wpx_type TYPE>
void store_tables(const wpx_tables &tables, uint8_t *to) {
    const float *values = tables.values[0];
    for (int i = 0; i < tables.count * WPX_TABLE_ENTRIES; i++) {
        // The values are rounded already, and rintf would be most of the host's time.
        if constexpr (TYPE == WPX_TYPE_U8)
            to[i] = uint8_t(values[i]);
        else if constexpr (TYPE == WPX_TYPE_U16)
            wpx_store_u16(to, i, uint32_t(values[i]));
        else
            wpx_store_sample(to, i, TYPE, values[i]);
    }
}

template <int OUT>
wpx_status launch_tables(const wpx_task &task, void (*store)(const wpx_tables &, uint8_t *)) {
    const wpx_tables &tables = *reinterpret_cast<const wpx_pointwise *>(task.stage)->tables;
    Job<OUT> job = {Spans(task, SPAN, WARPS),
                    {},
                    {},
                    int(tables.count * Job<OUT>::TABLE_BYTES / sizeof(uint2)),
                    {}};
    for (int c = 0; c < job.spans.to.channels; c++) {
        job.from[c] = tables.from[c];
        job.table_offsets[c] = tables.table_of[c] * Job<OUT>::TABLE_BYTES;
    }
    store(tables, reinterpret_cast<uint8_t *>(job.tables));
    return launch(&task, run_tables<OUT>, job.spans.blocks(), WARPS * WARP, 0, job);
}

} // namespace
} // namespace wpx

int64_t wpx_table_cuda_blocks(wpx_task *task) {
    wpx_join_rows(task);
    return wpx::count_blocks(task->dst->width, task->dst->height, wpx::SPAN, wpx::WARPS);
}

wpx_status wpx_table_cuda(const wpx_task *task) {
    using namespace wpx;
    wpx_task joined = *task;
    wpx_join_rows(&joined);
#define LAUNCH(type) return launch_tables<SIZE_OF<(type)>>(joined, store_tables<type>);
    WPX_WITH_TYPE(task->dst->type, LAUNCH)
#undef LAUNCH
    return wpx_refuse_type(task);
}
