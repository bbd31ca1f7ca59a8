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

// Four pixels fill a word for each channel.
template <wpx_formula FORMULA, int IN, int OUT>
__device__ void mix_four(const wpx_mixer &mixer, const uint32_t *in, uint32_t *out) {
    // Grey has the order in its weights.
    bool reads_bgr = mixer.is_bgr && !wpx_makes_rgb(FORMULA) && FORMULA != WPX_FORMULA_GREY;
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
    for (int i = 0; i < LANE_PIXELS / 4; i++)
        mix_four<FORMULA, IN, OUT>(job.mixer, in + i * IN, out + i * OUT);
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
    if (job.mixer.is_bgr) {
        job.mixer.weights[0] = uint32_t(instruction->a[2]);
        job.mixer.weights[2] = uint32_t(instruction->a[0]);
    }
#define LAUNCH(formula)                                                                            \
    return launch(task, task->src->channels == 3 ? mix_bytes<formula, 3> : mix_bytes<formula, 4>,  \
                  job.grid.blocks(), SPAN_THREADS, 0, job);
    WPX_WITH_COLOR_FORMULA(instruction->formula, LAUNCH)
#undef LAUNCH
    return wpx_refuse_type(task);
}
