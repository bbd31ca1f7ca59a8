// Conversion on the GPU. A lane owns a run of samples, whatever channels they belong to.
#include "cuda/span.cuh"
#include "ops/channels/convert.h"
#include "pixel/sample.h"

namespace wpx {
namespace {

// Samples are named by their size here: 1 and 2 are integers, and 4 a float.
template <int FROM, int TO>
struct Job {
    // Enough for two chunks a lane on the wider side, and for a whole one on the narrower.
    static constexpr int SAMPLES = FROM == 1 && TO == 1 ? 2 * CHUNK : CHUNK;
    wpx_frame src, dst;
    float scale, offset;
    SpanGrid<WARP * SAMPLES> grid;
};

// From 2^23 up a float's last bit is worth 1, so integers can go in and out through its low bits.
// The conversion instructions are several times as slow as that.
constexpr float WHOLE = 0x1p23f;

template <int SIZE>
__device__ float sample_at(const uint32_t *words, int index) {
    uint32_t word = words[index * SIZE / 4];
    if (SIZE == 4)
        return __uint_as_float(word);
    int byte = index * SIZE % 4;
    unsigned selector = SIZE == 1 ? 0x7650 + byte : 0x7610 + 0x11 * byte;
    return __uint_as_float(__byte_perm(word, __float_as_uint(WHOLE), selector)) - WHOLE;
}

// wpx_round_sample, in the low bits. fmaxf drops a NaN.
template <int SIZE>
__device__ uint32_t bits_of(float value) {
    if (SIZE == 4)
        return __float_as_uint(value);
    float most = wpx_sample_max(SIZE == 1 ? WPX_TYPE_U8 : WPX_TYPE_U16);
    return __float_as_uint(fminf(fmaxf(value, 0), most) + WHOLE);
}

template <int SIZE>
__device__ uint32_t pack(const uint32_t *samples) {
    if constexpr (SIZE == 1)
        return __byte_perm(__byte_perm(samples[0], samples[1], 0x40),
                           __byte_perm(samples[2], samples[3], 0x40), 0x5410);
    else if constexpr (SIZE == 2)
        return __byte_perm(samples[0], samples[1], 0x5410);
    else
        return samples[0];
}

template <int FROM, int TO>
__global__ void __launch_bounds__(SPAN_THREADS) convert(const __grid_constant__ Job<FROM, TO> job) {
    constexpr int SAMPLES = Job<FROM, TO>::SAMPLES;
    constexpr int IN = SAMPLES * FROM / CHUNK, OUT = SAMPLES * TO / CHUNK;
    __shared__ uint4 stages[SPAN_WARPS][stage_chunks(WPX_MAX(IN, OUT))];
    uint4 *stage = stages[threadIdx.x / WARP];
    auto place = job.grid.place();
    await_earlier_work();
    if (!place.count)
        return;

    uint32_t in[IN * CHUNK_WORDS], samples[SAMPLES], out[OUT * CHUNK_WORDS];
    Span<IN> src(wpx_row(&job.src, place.y) + place.x * FROM, place.count * FROM, stage);
    src.request();
    src.receive();
    src.read(in);
#pragma unroll
    for (int i = 0; i < SAMPLES; i++)
        samples[i] = bits_of<TO>(fmaf(sample_at<FROM>(in, i), job.scale, job.offset));
#pragma unroll
    for (int i = 0; i < OUT * CHUNK_WORDS; i++)
        out[i] = pack<TO>(samples + i * 4 / TO);
    Span<OUT>(wpx_row(&job.dst, place.y) + place.x * TO, place.count * TO, stage).write(out);
}

template <int FROM, int TO>
wpx_status launch_between(const wpx_task &task) {
    const auto *conversion = reinterpret_cast<const wpx_conversion *>(task.plan);
    Job<FROM, TO> job = {task.src[0],
                         task.dst[0],
                         conversion->scale,
                         conversion->offset,
                         {wpx_row_samples(task.dst), task.dst->height}};
    return launch("convert", &task.context->gpu, convert<FROM, TO>, job.grid.blocks(), SPAN_THREADS,
                  0, job);
}

template <int FROM>
wpx_status launch_from(const wpx_task &task) {
    int size = wpx_sample_bytes(task.dst->type);
    return size == 1   ? launch_between<FROM, 1>(task)
           : size == 2 ? launch_between<FROM, 2>(task)
                       : launch_between<FROM, 4>(task);
}

} // namespace
} // namespace wpx

wpx_status wpx_convert_cuda(const wpx_task *task) {
    wpx_task joined = *task;
    wpx_join_rows(&joined);
    int size = wpx_sample_bytes(task->src->type);
    return size == 1   ? wpx::launch_from<1>(joined)
           : size == 2 ? wpx::launch_from<2>(joined)
                       : wpx::launch_from<4>(joined);
}
