// The GPU kernel that works in floats between any two types. A lane owns a run of samples, and a
// Formula changes them four at a time; with 1, 2 or 4 channels, those are whole pixels. A Formula
// from bytes to bytes may take and return the four as a word.
#pragma once

#include <type_traits>

#include "cuda/span.cuh"
#include "kernels/rows.h"
#include "pixel/sample.h"

namespace wpx {

// Samples are named by their size here: 1 and 2 are integers, and 4 a float.
template <int FROM, int TO, class Formula>
struct Conversion {
    // Enough for two chunks a lane on the wider side, and for a whole one on the narrower.
    static constexpr int SAMPLES = FROM == 1 && TO == 1 ? 2 * CHUNK : CHUNK;
    wpx_frame src, dst;
    Formula formula;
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

// To clang, std::is_invocable is host code, which can call no device function.
template <class Formula>
constexpr bool TAKES_WORDS =
    std::is_same_v<decltype(&Formula::operator()), uint32_t (Formula::*)(uint32_t) const>;

template <int FROM, int TO, int SAMPLES, class Formula>
__device__ void apply_in_floats(const Formula &formula, const uint32_t *in, uint32_t *out) {
    uint32_t samples[SAMPLES];
#pragma unroll
    for (int i = 0; i < SAMPLES; i += 4) {
        float four[4];
#pragma unroll
        for (int k = 0; k < 4; k++)
            four[k] = sample_at<FROM>(in, i + k);
        formula(four);
#pragma unroll
        for (int k = 0; k < 4; k++)
            samples[i + k] = bits_of<TO>(four[k]);
    }
#pragma unroll
    for (int i = 0; i < SAMPLES * TO / 4; i++)
        out[i] = pack<TO>(samples + i * 4 / TO);
}

template <int FROM, int TO, class Formula>
__global__ void __launch_bounds__(SPAN_THREADS)
    convert(const __grid_constant__ Conversion<FROM, TO, Formula> job) {
    constexpr int SAMPLES = Conversion<FROM, TO, Formula>::SAMPLES;
    constexpr int IN = SAMPLES * FROM / CHUNK, OUT = SAMPLES * TO / CHUNK;
    __shared__ uint4 stages[SPAN_WARPS][stage_chunks(WPX_MAX(IN, OUT))];
    uint4 *stage = stages[threadIdx.x / WARP];
    auto place = job.grid.place();
    await_earlier_work();
    if (!place.count)
        return;

    uint32_t in[IN * CHUNK_WORDS], out[OUT * CHUNK_WORDS];
    Span<IN> src(wpx_row(&job.src, place.y) + place.x * FROM, place.count * FROM, stage);
    src.request();
    src.receive();
    src.read(in);
    if constexpr (TAKES_WORDS<Formula>) {
#pragma unroll
        for (int i = 0; i < OUT * CHUNK_WORDS; i++)
            out[i] = job.formula(in[i]);
    } else {
        apply_in_floats<FROM, TO, SAMPLES>(job.formula, in, out);
    }
    Span<OUT>(wpx_row(&job.dst, place.y) + place.x * TO, place.count * TO, stage).write(out);
}

template <int FROM, int TO, class Formula>
wpx_status launch_conversion(wpx_task task, Formula formula) {
    wpx_join_rows(&task);
    Conversion<FROM, TO, Formula> job = {
        task.src[0], task.dst[0], formula, {wpx_row_samples(task.dst), task.dst->height}};
    return launch(&task, convert<FROM, TO, Formula>, job.grid.blocks(), SPAN_THREADS, 0, job);
}

} // namespace wpx
