// Runs any pointwise program on the GPU, between any two formats.
//
// A warp brings a span into shared memory. In each round, a lane takes four of its pixels as floats
// and follows the instructions, which are branches that every thread takes alike.
#include "kernels/pointwise/alpha.h"
#include "kernels/pointwise/color.h"
#include "kernels/pointwise/samples.cuh"
#include "kernels/pointwise/spans.cuh"

namespace wpx {
namespace {

constexpr int WARPS = 4;
constexpr int LANE_PIXELS = 4;
constexpr int ROUND_PIXELS = LANE_PIXELS * WARP;
constexpr int SPAN_BYTES = 3072; // on the wider side: enough in flight to keep the memory busy

using Pixels = float[LANE_PIXELS][WPX_MAX_CHANNELS];

struct Job {
    Spans spans;
    int in_pitch, out_pitch; // of the planes in shared memory
    wpx_program program;
};

// One side's span in shared memory.
struct Side {
    const Layout &layout;
    uint8_t *start;
    int64_t plane_stride;
    int pixels, sample_bytes;
    uint8_t *stage;
    int pitch;

    __device__ Staged plane(int index) const {
        return {start + index * plane_stride, pixels * layout.step, sample_bytes,
                stage + index * pitch};
    }
    __device__ uint8_t *sample(int channel, int x) const {
        return (layout.planes > 1 ? plane(channel).data()
                                  : plane(0).data() + channel * sample_bytes) +
               x * layout.step;
    }
};

template <wpx_type TYPE>
__device__ void load(const Side &side, int x, Pixels &pixels) {
#pragma unroll
    for (int c = 0; c < WPX_MAX_CHANNELS; c++)
        if (c < side.layout.channels)
#pragma unroll
            for (int k = 0; k < LANE_PIXELS; k++) {
                uint32_t bits =
                    *reinterpret_cast<Unsigned<SIZE_OF<TYPE>> *>(side.sample(c, x + k * WARP));
                pixels[k][c] = sample_at<TYPE>(&bits, 0);
            }
}

template <wpx_type TYPE>
__device__ void store(const Side &side, int x, const Pixels &pixels) {
#pragma unroll
    for (int c = 0; c < WPX_MAX_CHANNELS; c++)
        if (c < side.layout.channels)
#pragma unroll
            for (int k = 0; k < LANE_PIXELS; k++)
                *reinterpret_cast<Unsigned<SIZE_OF<TYPE>> *>(side.sample(c, x + k * WARP)) =
                    Unsigned<SIZE_OF<TYPE>>(bits_of<TYPE>(pixels[k][c]));
}

template <class Change>
__device__ void change_samples(int channels, Pixels &pixels, Change change) {
#pragma unroll
    for (int c = 0; c < WPX_MAX_CHANNELS; c++)
        if (c < channels)
#pragma unroll
            for (int k = 0; k < LANE_PIXELS; k++)
                pixels[k][c] = change(pixels[k][c], c);
}

template <wpx_type TYPE>
__device__ void round_to(int channels, Pixels &pixels) {
    change_samples(channels, pixels, [](float sample, int) {
        uint32_t bits = bits_of<TYPE>(sample);
        return sample_at<TYPE>(&bits, 0);
    });
}

// It chooses by the bits of `from`. Comparisons would be compiled to an array in local memory.
__device__ void route(const wpx_instruction &instruction, Pixels &pixels) {
    Pixels before;
    memcpy(before, pixels, sizeof before);
#pragma unroll
    for (int c = 0; c < WPX_MAX_CHANNELS; c++) {
        int8_t from = instruction.from[c];
        if (c < instruction.channels && from != c)
#pragma unroll
            for (int k = 0; k < LANE_PIXELS; k++) {
                float low = from & 1 ? before[k][1] : before[k][0];
                float high = from & 1 ? before[k][3] : before[k][2];
                pixels[k][c] = from == WPX_CONSTANT_CHANNEL ? instruction.a[c]
                               : from & 2                   ? high
                                                            : low;
            }
    }
}

// `type` is the pixels', before the instruction.
__device__ void apply(const wpx_instruction &instruction, wpx_type type, Pixels &pixels) {
#define CHANGE(name, function)                                                                     \
    if (instruction.formula == (name))                                                             \
        change_samples(instruction.channels, pixels, [&](float sample, int c) {                    \
            return function(sample, instruction.a[c], instruction.b[c]);                           \
        });
    WPX_SAMPLE_FORMULAS(CHANGE)
#undef CHANGE
    if (wpx_is_sample_formula(instruction.formula))
        return;
    if (instruction.formula == WPX_FORMULA_ROUTE) {
        route(instruction, pixels);
        return;
    }
    if (wpx_is_color_formula(instruction.formula)) {
        wpx_mixer mixer = wpx_mixer_of(&instruction);
#pragma unroll
        for (int k = 0; k < LANE_PIXELS; k++)
            wpx_mix_colors(instruction.formula, type, &mixer, pixels[k]);
        return;
    }
#pragma unroll
    for (int k = 0; k < LANE_PIXELS; k++) {
        if (instruction.channels == 4)
            wpx_apply_alpha(&instruction, type, pixels[k], 4);
        else
            wpx_apply_alpha(&instruction, type, pixels[k], 2);
    }
}

__device__ void run_round(const wpx_program &program, const Side &in, const Side &out, int x) {
    Pixels pixels = {};
#define LOAD(type) load<type>(in, x, pixels);
#define ROUND(type) round_to<type>(wpx_channels_after(&program, i), pixels);
#define STORE(type) store<type>(out, x, pixels);
    WPX_WITH_TYPE(program.type, LOAD)
#pragma unroll 1
    for (int i = 0; i < program.count; i++) {
        if (i)
            WPX_WITH_TYPE(wpx_type_after(&program, i), ROUND)
        apply(program.instructions[i], wpx_type_after(&program, i), pixels);
    }
    WPX_WITH_TYPE(wpx_type_after(&program, program.count), STORE)
#undef LOAD
#undef ROUND
#undef STORE
}

__global__ void __launch_bounds__(WARPS *WARP) run_program(const __grid_constant__ Job job) {
    extern __shared__ uint4 memory[];
    const Layout &from = job.spans.from, &to = job.spans.to;
    int in_bytes = from.planes * job.in_pitch, out_bytes = to.planes * job.out_pitch;
    uint8_t *stage =
        reinterpret_cast<uint8_t *>(memory) + threadIdx.x / WARP * (in_bytes + out_bytes);
    await_earlier_work();
    Spot spot = job.spans.spot();
    if (!spot.pixels)
        return;

    Side in = {
        from,  spot.src,    spot.src_plane_stride, spot.pixels, wpx_sample_bytes(job.program.type),
        stage, job.in_pitch};
    Side out = {to,
                spot.dst,
                spot.dst_plane_stride,
                spot.pixels,
                wpx_sample_bytes(wpx_type_after(&job.program, job.program.count)),
                stage + in_bytes,
                job.out_pitch};
    for (int plane = 0; plane < from.planes; plane++)
        in.plane(plane).request();
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncwarp();
#pragma unroll 1
    for (int x = 0; x < spot.pixels; x += ROUND_PIXELS)
        run_round(job.program, in, out, x + threadIdx.x % WARP);
    __syncwarp();
    for (int plane = 0; plane < to.planes; plane++)
        out.plane(plane).write();
}

int span_of(const wpx_program &program) {
    auto pixel_bytes = [&](int count) {
        return wpx_channels_after(&program, count) *
               wpx_sample_bytes(wpx_type_after(&program, count));
    };
    int widest = WPX_MAX(pixel_bytes(0), pixel_bytes(program.count));
    return SPAN_BYTES / widest / ROUND_PIXELS * ROUND_PIXELS;
}

} // namespace
} // namespace wpx

int64_t wpx_program_cuda_blocks(wpx_task *task) {
    wpx_join_rows(task);
    return wpx::count_blocks(task->dst->width, task->dst->height,
                             wpx::span_of(*wpx_program_of(task)), wpx::WARPS);
}

wpx_status wpx_program_cuda(const wpx_task *task) {
    using namespace wpx;
    wpx_task joined = *task;
    wpx_join_rows(&joined);
    int span = span_of(*wpx_program_of(task));
    Spans spans(joined, span, WARPS);
    Job job = {spans, span * spans.from.step + CHUNK, span * spans.to.step + CHUNK,
               *wpx_program_of(task)};
    int warp_bytes = spans.from.planes * job.in_pitch + spans.to.planes * job.out_pitch;
    return launch(task, run_program, spans.blocks(), WARPS * WARP, WARPS * warp_bytes, job);
}
