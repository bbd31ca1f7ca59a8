// A shuffle on the GPU. A lane owns as many pixels as a chunk holds samples. It brings them into
// one chunk for each channel, picks among those, and lays them out again. Layouts are branches that
// every thread takes alike, so there is one kernel for each sample width.
#include "kernels/shuffle/planes.cuh"
#include "kernels/shuffle/shuffle.h"

namespace wpx {
namespace {

constexpr int WORDS = WPX_MAX_CHANNELS * CHUNK_WORDS;

template <int SIZE>
struct Job {
    wpx_frame src[WPX_MAX_FRAMES], dst[WPX_MAX_FRAMES];
    wpx_routes routes;
    bool is_straight; // each output is the input of its own number
    SpanGrid<WARP * CHUNK / SIZE> grid;
};

template <int SIZE, int CHANNELS, class Place>
__device__ Span<CHANNELS> span_of(const wpx_frame &frame, Place place, uint4 *stage) {
    constexpr int PIXEL = SIZE * CHANNELS;
    return {wpx_row(&frame, place.y) + place.x * PIXEL, place.count * PIXEL, stage};
}

template <int SIZE, int CHANNELS, class Place>
__device__ void read_pixels(const wpx_frame &src, Place place, uint4 *stage, uint32_t *planes) {
    uint32_t pixels[CHANNELS * CHUNK_WORDS];
    Span<CHANNELS> span = span_of<SIZE, CHANNELS>(src, place, stage);
    span.request();
    span.receive();
    span.read(pixels);
    transpose<SIZE, CHANNELS, CHUNK / SIZE>(pixels, planes);
}

template <int SIZE, int CHANNELS, class Place>
__device__ void write_pixels(const wpx_frame &dst, Place place, uint4 *stage,
                             const uint32_t *planes) {
    write_interleaved<SIZE, CHANNELS>(wpx_row(&dst, place.y) + place.x * SIZE * CHANNELS,
                                      place.count, stage, planes);
}

template <int SIZE, class Place>
__device__ void read_planes(const Job<SIZE> &job, Place place, uint4 *stage, uint32_t *planes) {
    Span<1> spans[WPX_MAX_CHANNELS];
#pragma unroll
    for (int c = 0; c < WPX_MAX_CHANNELS; c++) {
        if (c < job.routes.inputs) {
            spans[c] = span_of<SIZE, 1>(job.src[c], place, stage + c * stage_chunks(1));
            spans[c].request();
        }
    }
#pragma unroll
    for (int c = 0; c < WPX_MAX_CHANNELS; c++) {
        if (c < job.routes.inputs) {
            spans[c].receive();
            spans[c].read(planes + c * CHUNK_WORDS);
        }
    }
}

// The planes change places through shared memory, which can be indexed where registers cannot. Each
// lane has its own chunks there.
__device__ void route(const wpx_routes &routes, uint4 *stage, uint32_t *planes) {
    uint4 *own = stage + threadIdx.x % WARP;
    __syncwarp();
#pragma unroll
    for (int c = 0; c < WPX_MAX_CHANNELS; c++)
        if (c < routes.inputs)
            own[c * WARP] = chunk_of(planes + c * CHUNK_WORDS);
#pragma unroll
    for (int c = 0; c < WPX_MAX_CHANNELS; c++) {
        uint32_t constant = routes.constant[c];
        uint4 chunk = {constant, constant, constant, constant};
        if (c < routes.outputs && routes.from[c] != WPX_CONSTANT_CHANNEL)
            chunk = own[routes.from[c] * WARP];
        unpack(chunk, planes + c * CHUNK_WORDS);
    }
}

template <int SIZE>
__global__ void __launch_bounds__(SPAN_THREADS) shuffle(const __grid_constant__ Job<SIZE> job) {
    __shared__ uint4 stages[SPAN_WARPS][WPX_MAX_CHANNELS * stage_chunks(1)];
    uint4 *stage = stages[threadIdx.x / WARP];
    auto place = job.grid.place();
    await_earlier_work();
    if (!place.count)
        return;

    uint32_t planes[WORDS] = {};
    if (job.src[0].channels == 4)
        read_pixels<SIZE, 4>(job.src[0], place, stage, planes);
    else if (job.src[0].channels == 3)
        read_pixels<SIZE, 3>(job.src[0], place, stage, planes);
    else if (job.src[0].channels == 2)
        read_pixels<SIZE, 2>(job.src[0], place, stage, planes);
    else
        read_planes(job, place, stage, planes);

    if (!job.is_straight)
        route(job.routes, stage, planes);

    if (job.dst[0].channels == 4) {
        write_pixels<SIZE, 4>(job.dst[0], place, stage, planes);
    } else if (job.dst[0].channels == 3) {
        write_pixels<SIZE, 3>(job.dst[0], place, stage, planes);
    } else if (job.dst[0].channels == 2) {
        write_pixels<SIZE, 2>(job.dst[0], place, stage, planes);
    } else {
#pragma unroll
        for (int c = 0; c < WPX_MAX_CHANNELS; c++)
            if (c < job.routes.outputs)
                span_of<SIZE, 1>(job.dst[c], place, stage).write(planes + c * CHUNK_WORDS);
    }
}

template <int SIZE>
wpx_status launch_shuffle(const wpx_task &task) {
    Job<SIZE> job = {{}, {}, *wpx_routes_of(&task), true, {task.dst->width, task.dst->height}};
    for (int i = 0; i < WPX_MAX_FRAMES; i++) {
        job.src[i] = task.src[i];
        job.dst[i] = task.dst[i];
    }
    for (int c = 0; c < job.routes.outputs; c++)
        job.is_straight &= job.routes.from[c] == c;
    return launch(&task, shuffle<SIZE>, job.grid.blocks(), SPAN_THREADS, 0, job);
}

} // namespace
} // namespace wpx

wpx_status wpx_shuffle_cuda(const wpx_task *task) {
    if (!wpx_routes_of(task)->inputs && wpx_frame_count(task->dst) == 1)
        return wpx_fill_cuda(task);
    wpx_task joined = *task;
    wpx_join_rows(&joined);
#define LAUNCH(type) return wpx::launch_shuffle<wpx::SIZE_OF<(type)>>(joined);
    WPX_WITH_TYPE(task->dst->type, LAUNCH)
#undef LAUNCH
    return wpx_refuse_type(task);
}
