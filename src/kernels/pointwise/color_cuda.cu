// One formula of colour on interleaved u8. A lane has 16 pixels.
#include "cuda/span.cuh"
#include "kernels/pointwise/color.h"
#include "kernels/pointwise/pointwise.h"

namespace wpx {
namespace {

constexpr int LANE_PIXELS = CHUNK;

struct Job {
    wpx_frame src, dst;
    wpx_mixer mixer;
    SpanGrid<WARP * LANE_PIXELS> grid;
};

// Two dot products weigh a pixel, and leave its grey in the sum's third byte.
__device__ uint32_t grey_of_four(const wpx_mixer &mixer, const uint32_t *in) {
    uint32_t outer[] = {mixer.weights[mixer.is_bgr ? 2 : 0], mixer.weights[mixer.is_bgr ? 0 : 2]};
    uint32_t pixels[] = {in[0], __byte_perm(in[0], in[1], 0x543), __byte_perm(in[1], in[2], 0x432),
                         in[2] >> 8};
    uint32_t sums[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        sums[i] = __dp2a_hi(outer[1], pixels[i],
                            __dp2a_lo(outer[0] | mixer.weights[1] << 16, pixels[i], 0x8000u));
    return __byte_perm(__byte_perm(sums[0], sums[1], 0x62), __byte_perm(sums[2], sums[3], 0x62),
                       0x5410);
}

// Four pixels fill a word for each channel.
template <wpx_formula FORMULA, int IN, int OUT>
__device__ void mix_four(const wpx_mixer &mixer, const uint32_t *in, uint32_t *out) {
    bool reads_bgr = mixer.is_bgr && !wpx_makes_rgb(FORMULA);
    bool writes_bgr = mixer.is_bgr && wpx_makes_rgb(FORMULA);
    int32_t made[4 * OUT];
#pragma unroll
    for (int i = 0; i < 4; i++) {
        auto sample = [&](int c) {
            return int32_t(__byte_perm(in[(i * IN + c) / 4], 0, 0x4440 + (i * IN + c) % 4));
        };
        int32_t p[] = {reads_bgr ? sample(2) : sample(0), sample(1),
                       reads_bgr ? sample(0) : sample(2)};
        wpx_mix_bytes(FORMULA, &mixer, p);
        made[i * OUT] = writes_bgr ? p[2] : p[0];
        if constexpr (OUT >= 3) {
            made[i * OUT + 1] = p[1];
            made[i * OUT + 2] = writes_bgr ? p[0] : p[2];
        }
        if constexpr (IN == 4)
            made[i * OUT + OUT - 1] = sample(3);
    }
#pragma unroll
    for (int i = 0; i < OUT; i++)
        out[i] = pack_saturated(made + 4 * i);
}

template <wpx_formula FORMULA, int IN>
__global__ void __launch_bounds__(SPAN_THREADS) mix_bytes(const __grid_constant__ Job job) {
    constexpr int OUT = FORMULA == WPX_FORMULA_GREY ? IN - 2 : IN;
    __shared__ uint4 stages[SPAN_WARPS][stage_chunks(IN)];
    uint4 *stage = stages[threadIdx.x / WARP];
    auto place = job.grid.place();
    await_earlier_work();
    if (!place.count)
        return;

    uint32_t in[IN * CHUNK_WORDS], out[OUT * CHUNK_WORDS];
    Span<IN> src(wpx_row(&job.src, place.y) + place.x * IN, place.count * IN, stage);
    src.request();
    src.receive();
    src.read(in);
#pragma unroll
    for (int i = 0; i < LANE_PIXELS / 4; i++) {
        if constexpr (OUT == 1)
            out[i] = grey_of_four(job.mixer, in + i * IN);
        else
            mix_four<FORMULA, IN, OUT>(job.mixer, in + i * IN, out + i * OUT);
    }
    Span<OUT>(wpx_row(&job.dst, place.y) + place.x * OUT, place.count * OUT, stage).write(out);
}

} // namespace
} // namespace wpx

wpx_status wpx_color_cuda(const wpx_task *task) {
    using namespace wpx;
    const wpx_instruction *instruction = wpx_program_of(task)->instructions;
    wpx_task joined = *task;
    wpx_join_rows(&joined);
    Job job = {*joined.src,
               *joined.dst,
               wpx_mixer_of(instruction),
               {joined.dst->width, joined.dst->height}};
#define LAUNCH(formula)                                                                            \
    return launch(task, task->src->channels == 3 ? mix_bytes<formula, 3> : mix_bytes<formula, 4>,  \
                  job.grid.blocks(), SPAN_THREADS, 0, job);
    WPX_WITH_COLOR_FORMULA(instruction->formula, LAUNCH)
#undef LAUNCH
    return wpx_refuse_type(task);
}
