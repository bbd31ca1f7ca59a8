// YUV to RGB on the GPU.
#include "kernels/pointwise/samples.cuh"
#include "kernels/pointwise/spans.cuh"
#include "kernels/yuv/to_rgb.h"

namespace wpx {
namespace {

// With repeated chroma, a warp takes a span of all the rows that share it, and a lane 16 pixels of
// each.
constexpr int LANE_PIXELS = CHUNK;

struct Repeated {
    wpx_yuv_frame src; // its components start where their planes do
    wpx_frame dst;
    SpanGrid<WARP * LANE_PIXELS> grid;
    int y_offset, u_offset, v_offset;
    bool is_aligned; // every row starts and ends on a chunk, as a decoder's do
};

template <wpx_yuv_planes PLANES>
struct Shape {
    static constexpr int ROWS = PLANES == WPX_ONE_PLANE ? 1 : 2;
    static constexpr int CHUNKS = PLANES == WPX_ONE_PLANE || PLANES == WPX_TWO_WIDE_PLANES ? 2 : 1;
    static constexpr int SPANS = PLANES == WPX_ONE_PLANE ? 1 : PLANES == WPX_THREE_PLANES ? 4 : 3;
    using Words = uint32_t[SPANS][CHUNKS * CHUNK_WORDS];
};

__device__ int32_t byte_at(uint32_t word, int byte) {
    return int32_t(__byte_perm(word, 0, 0x4440 + byte));
}

__device__ int32_t ten_bits_at(uint32_t word, int byte) {
    return int32_t(__byte_perm(word, 0, 0x4410 + 0x11 * byte) >> WPX_P010_SHIFT);
}

// The words hold the rows of luma, and then any planes of chroma.
template <wpx_yuv_planes PLANES>
__device__ wpx_yuv_samples samples_at(const Repeated &job, const typename Shape<PLANES>::Words &in,
                                      int row, int x) {
    int pair = x / 2;
    if constexpr (PLANES == WPX_ONE_PLANE) {
        uint32_t word = in[0][pair];
        return {byte_at(word, job.y_offset + x % 2 * 2), byte_at(word, job.u_offset),
                byte_at(word, job.v_offset)};
    } else if constexpr (PLANES == WPX_TWO_WIDE_PLANES) {
        return {ten_bits_at(in[row][pair], x % 2 * 2), ten_bits_at(in[2][pair], job.u_offset),
                ten_bits_at(in[2][pair], job.v_offset)};
    } else if constexpr (PLANES == WPX_TWO_PLANES) {
        return {byte_at(in[row][x / 4], x % 4), byte_at(in[2][x / 4], job.u_offset + pair % 2 * 2),
                byte_at(in[2][x / 4], job.v_offset + pair % 2 * 2)};
    } else {
        return {byte_at(in[row][x / 4], x % 4), byte_at(in[2][pair / 4], pair % 4),
                byte_at(in[3][pair / 4], pair % 4)};
    }
}

template <wpx_yuv_planes PLANES>
__device__ void read_spans(const Repeated &job, int x, int pair_of_rows, int count, uint4 *stage,
                           typename Shape<PLANES>::Words &in) {
    using S = Shape<PLANES>;
    auto is_half = [](int i) { return PLANES == WPX_THREE_PLANES && i >= 2; };
    auto bytes_of = [&](int i, int pixels) {
        return is_half(i) ? pixels >> 1 : pixels * S::CHUNKS;
    };
    auto start_of = [&](int i) {
        const wpx_yuv_component *component = i < 2 ? &job.src.y : i == 2 ? &job.src.u : &job.src.v;
        return wpx_yuv_row(component, blockIdx.y,
                           i < 2 ? S::ROWS * pair_of_rows + i : pair_of_rows) +
               bytes_of(i, x);
    };
    if (job.is_aligned) {
        int first = min(int(threadIdx.x % WARP) * LANE_PIXELS, count - LANE_PIXELS);
#pragma unroll
        for (int i = 0; i < S::SPANS; i++) {
            const uint8_t *from = start_of(i) + bytes_of(i, first);
            if (is_half(i)) {
                uint2 half = *reinterpret_cast<const uint2 *>(from);
                in[i][0] = half.x, in[i][1] = half.y;
            }
#pragma unroll
            for (int k = 0; k < S::CHUNKS * !is_half(i); k++)
                unpack(reinterpret_cast<const uint4 *>(from)[k], in[i] + k * CHUNK_WORDS);
        }
        return;
    }
    Span<S::CHUNKS> spans[S::SPANS];
#pragma unroll
    for (int i = 0; i < S::SPANS; i++) {
        spans[i] = {start_of(i), bytes_of(i, count), stage + i * stage_chunks(S::CHUNKS)};
        spans[i].request();
    }
#pragma unroll
    for (int i = 0; i < S::SPANS; i++) {
        spans[i].receive();
        if (is_half(i))
            spans[i].read_half(in[i]);
        else
            spans[i].read(in[i]);
    }
}

// Span::write, for whole chunks that are aligned.
template <int N>
__device__ void write_aligned(uint8_t *start, int bytes, uint4 *stage, const uint32_t *words) {
    int lane = threadIdx.x % WARP;
    __syncwarp();
#pragma unroll
    for (int i = 0; i < N; i++)
        stage[lane * N + i] = chunk_of(words + i * CHUNK_WORDS);
    __syncwarp();
#pragma unroll
    for (int i = 0; i < N; i++)
        if ((i * WARP + lane) * CHUNK < bytes)
            reinterpret_cast<uint4 *>(start)[i * WARP + lane] = stage[i * WARP + lane];
}

// Makes pixels 4 * `four` and the next three of each row.
template <wpx_yuv_planes PLANES, int CHANNELS>
__device__ void make_four(const Repeated &job, const typename Shape<PLANES>::Words &in, int four,
                          uint32_t (*out)[CHANNELS * CHUNK_WORDS]) {
    const wpx_yuv_coefficients *k = &job.src.to_rgb;
    wpx_rgb chroma[2];
#pragma unroll
    for (int i = 0; i < 2; i++) {
        wpx_yuv_samples samples = samples_at<PLANES>(job, in, 0, 4 * four + 2 * i);
        chroma[i] = wpx_chroma_sums(k, samples.u, samples.v);
        // The compiler would otherwise take these sums apart, and add them again for each pixel.
        asm("" : "+r"(chroma[i].r), "+r"(chroma[i].g), "+r"(chroma[i].b));
    }
#pragma unroll
    for (int row = 0; row < Shape<PLANES>::ROWS; row++) {
        int32_t samples[4 * CHANNELS];
#pragma unroll
        for (int i = 0; i < 4; i++) {
            wpx_rgb sums =
                wpx_add_luma(k, samples_at<PLANES>(job, in, row, 4 * four + i).y, chroma[i / 2]);
            samples[i * CHANNELS + CHANNELS - 1] = UINT8_MAX;
            samples[i * CHANNELS] = sums.r >> WPX_YUV_SHIFT;
            samples[i * CHANNELS + 1] = sums.g >> WPX_YUV_SHIFT;
            samples[i * CHANNELS + 2] = sums.b >> WPX_YUV_SHIFT;
        }
#pragma unroll
        for (int i = 0; i < CHANNELS; i++)
            out[row][four * CHANNELS + i] = pack_saturated(samples + 4 * i);
    }
}

template <wpx_yuv_planes PLANES, int CHANNELS>
__global__ void __launch_bounds__(SPAN_THREADS)
    repeat_chroma(const __grid_constant__ Repeated job) {
    using S = Shape<PLANES>;
    constexpr int STAGE = WPX_MAX(S::SPANS * stage_chunks(S::CHUNKS), stage_chunks(CHANNELS));
    __shared__ uint4 stages[SPAN_WARPS][STAGE];
    uint4 *stage = stages[threadIdx.x / WARP];
    auto place = job.grid.place();
    await_earlier_work();
    if (!place.count)
        return;

    typename S::Words in;
    read_spans<PLANES>(job, place.x, place.y, place.count, stage, in);
    uint32_t out[S::ROWS][CHANNELS * CHUNK_WORDS];
#pragma unroll
    for (int four = 0; four < LANE_PIXELS / 4; four++)
        make_four<PLANES, CHANNELS>(job, in, four, out);
#pragma unroll
    for (int row = 0; row < S::ROWS; row++) {
        uint8_t *start = wpx_row(&job.dst, S::ROWS * place.y + row) + place.x * CHANNELS;
        if (job.is_aligned)
            write_aligned<CHANNELS>(start, place.count * CHANNELS, stage, out[row]);
        else
            Span<CHANNELS>(start, place.count * CHANNELS, stage).write(out[row]);
    }
}

uint32_t address_bits(const wpx_yuv_component &component) {
    return uint32_t(uintptr_t(component.data) | uint64_t(component.pitch | component.stride));
}

// For anything else, neighbouring lanes read neighbouring samples through the cache, and the result
// leaves shared memory in whole chunks.
constexpr int GENERAL_SPAN = 8 * WARP;

struct General {
    wpx_yuv_frame src;
    wpx_frame dst;
    wpx_rgb_form form;
    SpanGrid<GENERAL_SPAN> grid;
};

template <wpx_type TYPE>
__device__ void make_pixel(const General &job, wpx_yuv_samples samples, uint8_t *at) {
    uint32_t bits[3];
    if constexpr (TYPE == WPX_TYPE_U8) {
        wpx_rgb rgb = wpx_yuv_to_u8(&job.src.to_rgb, samples);
        bits[0] = rgb.r, bits[1] = rgb.g, bits[2] = rgb.b;
    } else {
        float rgb[3];
        wpx_yuv_to_reals(&job.form, TYPE, samples.y, samples.u, samples.v, rgb);
#pragma unroll
        for (int c = 0; c < 3; c++)
            bits[c] = bits_of<TYPE>(rgb[c]);
    }
    using Sample = Unsigned<SIZE_OF<TYPE>>;
    Sample *to = reinterpret_cast<Sample *>(at);
#pragma unroll
    for (int c = 0; c < 3; c++)
        to[c] = Sample(bits[c]);
    if (job.form.channels == 4)
        to[3] = Sample(bits_of<TYPE>(wpx_white(TYPE)));
}

template <wpx_type TYPE>
__global__ void __launch_bounds__(SPAN_THREADS) convert_any(const __grid_constant__ General job) {
    __shared__ uint4
        stages[SPAN_WARPS][GENERAL_SPAN * WPX_MAX_CHANNELS * SIZE_OF<TYPE> / CHUNK + 1];
    auto place = job.grid.place();
    await_earlier_work();
    if (!place.count)
        return;
    int step = job.form.channels * SIZE_OF<TYPE>;
    Staged out(wpx_row(&job.dst, place.y) + place.x * step, place.count * step, SIZE_OF<TYPE>,
               reinterpret_cast<uint8_t *>(stages[threadIdx.x / WARP]));
    // All of a round's loads come before its first store, so that they are in flight together.
    constexpr int PAIRS = 2;
#pragma unroll 1
    for (int first = threadIdx.x % WARP * 2; first < place.count; first += PAIRS * 2 * WARP) {
        wpx_yuv_samples samples[PAIRS][2];
#pragma unroll
        for (int i = 0; i < PAIRS; i++) {
            int even = (place.x + min(first + i * 2 * WARP, place.count - 2)) & ~1;
#pragma unroll
            for (int k = 0; k < 2; k++)
                samples[i][k] = wpx_yuv_samples_at(&job.src, blockIdx.y, even | k, place.y);
        }
#pragma unroll
        for (int i = 0; i < 2 * PAIRS; i++)
            make_pixel<TYPE>(job, samples[i / 2][i % 2],
                             out.data() + (first + i / 2 * 2 * WARP + i % 2) * step);
    }
    __syncwarp();
    out.write();
}

} // namespace
} // namespace wpx

wpx_status wpx_repeated_to_bytes_cuda(const wpx_task *task) {
    using namespace wpx;
    wpx_rgb_form form;
    wpx_yuv_frame src = wpx_yuv_of_task(task, &form);
    bool is_planar = wpx_planes_of(&src) == WPX_THREE_PLANES;
    Repeated job = {src,
                    *task->dst,
                    {src.width, src.height >> src.row_shift},
                    wpx_luma_offset(&src),
                    wpx_chroma_offset(&src, &src.u),
                    wpx_chroma_offset(&src, &src.v),
                    false};
    job.src.y.data -= job.y_offset;
    job.src.u.data -= job.u_offset;
    job.src.v.data -= job.v_offset;
    uint32_t of_chroma = (address_bits(job.src.u) | address_bits(job.src.v)) << is_planar;
    job.is_aligned =
        (address_bits(job.src.y) | of_chroma | wpx_row_address_bits(task->dst) | src.width) %
            CHUNK ==
        0;

#define LAUNCH(planes)                                                                             \
    return launch(task, form.channels == 3 ? repeat_chroma<planes, 3> : repeat_chroma<planes, 4>,  \
                  job.grid.blocks(), SPAN_THREADS, 0, job);
    WPX_WITH_YUV_PLANES(wpx_planes_of(&src), LAUNCH)
#undef LAUNCH
    return wpx_refuse_type(task);
}

wpx_status wpx_to_rgb_cuda(const wpx_task *task) {
    using namespace wpx;
    wpx_rgb_form form;
    wpx_yuv_frame src = wpx_yuv_of_task(task, &form);
    General job = {src, *task->dst, form, {src.width, src.height}};
#define LAUNCH(type)                                                                               \
    return launch(task, convert_any<type>, job.grid.blocks(), SPAN_THREADS, 0, job);
    WPX_WITH_WORKING_TYPE(form.type, LAUNCH)
#undef LAUNCH
    return wpx_refuse_type(task);
}
