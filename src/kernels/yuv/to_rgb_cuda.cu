// YUV to RGB on the GPU.
#include "kernels/pointwise/samples.cuh"
#include "kernels/pointwise/spans.cuh"
#include "kernels/yuv/to_rgb.h"

namespace wpx {
namespace {

// With repeated chroma, a warp takes a span of all the rows that share it, and a lane 16 pixels of
// each.
constexpr int LANE_PIXELS = CHUNK;
constexpr int LANE_PAIRS = LANE_PIXELS / 2;

enum class Planes {
    THREE,
    TWO,
    TWO_WIDE,
    ONE
};

struct Repeated {
    wpx_yuv_frame src; // its components start where their planes do
    wpx_frame dst;
    SpanGrid<WARP * LANE_PIXELS> grid;
    int y_offset, u_offset, v_offset;
};

template <Planes PLANES>
struct Shape {
    static constexpr int ROWS = PLANES == Planes::ONE ? 1 : 2;
    static constexpr int CHUNKS = PLANES == Planes::ONE || PLANES == Planes::TWO_WIDE ? 2 : 1;
    static constexpr int SPANS = PLANES == Planes::ONE ? 1 : PLANES == Planes::THREE ? 4 : 3;
    using Words = uint32_t[SPANS][CHUNKS * CHUNK_WORDS];
};

__device__ int32_t byte_at(uint32_t word, int byte) {
    return int32_t(__byte_perm(word, 0, 0x4440 + byte));
}

__device__ int32_t ten_bits_at(uint32_t word, int byte) {
    return int32_t(__byte_perm(word, 0, 0x4410 + 0x11 * byte) >> WPX_P010_SHIFT);
}

// The words hold the rows of luma, and then any planes of chroma.
template <Planes PLANES>
__device__ wpx_yuv_samples samples_at(const Repeated &job, const typename Shape<PLANES>::Words &in,
                                      int row, int x) {
    int pair = x / 2;
    if constexpr (PLANES == Planes::ONE) {
        uint32_t word = in[0][pair];
        return {byte_at(word, job.y_offset + x % 2 * 2), byte_at(word, job.u_offset),
                byte_at(word, job.v_offset)};
    } else if constexpr (PLANES == Planes::TWO_WIDE) {
        return {ten_bits_at(in[row][pair], x % 2 * 2), ten_bits_at(in[2][pair], job.u_offset),
                ten_bits_at(in[2][pair], job.v_offset)};
    } else if constexpr (PLANES == Planes::TWO) {
        return {byte_at(in[row][x / 4], x % 4), byte_at(in[2][x / 4], job.u_offset + pair % 2 * 2),
                byte_at(in[2][x / 4], job.v_offset + pair % 2 * 2)};
    } else {
        return {byte_at(in[row][x / 4], x % 4), byte_at(in[2][pair / 4], pair % 4),
                byte_at(in[3][pair / 4], pair % 4)};
    }
}

template <Planes PLANES>
__device__ void read_spans(const wpx_yuv_frame &src, int x, int pair_of_rows, int count,
                           uint4 *stage, typename Shape<PLANES>::Words &in) {
    using S = Shape<PLANES>;
    Span<S::CHUNKS> spans[S::SPANS];
#pragma unroll
    for (int i = 0; i < S::SPANS; i++) {
        const wpx_yuv_component *component = i < 2 ? &src.y : i == 2 ? &src.u : &src.v;
        int halves = PLANES == Planes::THREE && i >= 2 ? 1 : 2 * S::CHUNKS; // of a byte, a pixel
        uint8_t *row =
            wpx_yuv_row(component, blockIdx.y, i < 2 ? S::ROWS * pair_of_rows + i : pair_of_rows);
        spans[i] = {row + x / 2 * halves, count / 2 * halves, stage + i * stage_chunks(S::CHUNKS)};
        spans[i].request();
    }
#pragma unroll
    for (int i = 0; i < S::SPANS; i++) {
        spans[i].receive();
        if (PLANES == Planes::THREE && i >= 2)
            spans[i].read_half(in[i]);
        else
            spans[i].read(in[i]);
    }
}

template <Planes PLANES, int CHANNELS>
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
    read_spans<PLANES>(job.src, place.x, place.y, place.count, stage, in);
    uint32_t out[S::ROWS][CHANNELS * CHUNK_WORDS];
#pragma unroll
    for (int four = 0; four < LANE_PAIRS / 2; four++) {
#pragma unroll
        for (int row = 0; row < S::ROWS; row++) {
            int32_t samples[4 * CHANNELS];
#pragma unroll
            for (int i = 0; i < 4; i++) {
                wpx_rgb sums =
                    wpx_yuv_sums(&job.src.to_rgb, samples_at<PLANES>(job, in, row, 4 * four + i));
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
#pragma unroll
    for (int row = 0; row < S::ROWS; row++)
        Span<CHANNELS>(wpx_row(&job.dst, S::ROWS * place.y + row) + place.x * CHANNELS,
                       place.count * CHANNELS, stage)
            .write(out[row]);
}

template <int CHANNELS>
auto repeating_kernel(const wpx_yuv_frame &frame) {
    if (wpx_is_packed(&frame))
        return repeat_chroma<Planes::ONE, CHANNELS>;
    if (frame.sample_bytes == 2)
        return repeat_chroma<Planes::TWO_WIDE, CHANNELS>;
    return frame.chroma_step == 2 ? repeat_chroma<Planes::TWO, CHANNELS>
                                  : repeat_chroma<Planes::THREE, CHANNELS>;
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
    bool is_planar = src.chroma_step == 1;
    Repeated job = {src,
                    *task->dst,
                    {src.width, src.height >> src.row_shift},
                    wpx_luma_offset(&src),
                    is_planar ? 0 : wpx_chroma_offset(&src, &src.u),
                    is_planar ? 0 : wpx_chroma_offset(&src, &src.v)};
    job.src.y.data -= job.y_offset;
    job.src.u.data -= job.u_offset;
    return launch(task, form.channels == 3 ? repeating_kernel<3>(src) : repeating_kernel<4>(src),
                  job.grid.blocks(), SPAN_THREADS, 0, job);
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
