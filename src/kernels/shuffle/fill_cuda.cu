// A fill on the GPU. A thread's chunks lie whole pixels apart, so they are all alike.
#include "cuda/strip.cuh"
#include "kernels/shuffle/shuffle.h"

namespace wpx {
namespace {

constexpr int THREADS = 192, THREAD_CHUNKS = 4;
constexpr int STRIDE = THREADS * CHUNK, BLOCK_BYTES = THREAD_CHUNKS * STRIDE;
static_assert(STRIDE % (3 * WPX_MAX_PIXEL_BYTES) == 0, "a multiple of every pixel's size");

struct Job {
    wpx_frame dst;
    unsigned across;
    uint32_t pixels[(WPX_MAX_PIXEL_BYTES + CHUNK) / 4];
};

__global__ void __launch_bounds__(THREADS) fill(const __grid_constant__ Job job) {
    uint8_t *row = wpx_row(&job.dst, blockIdx.x / job.across);
    unsigned size = wpx_pixel_bytes(&job.dst), bytes = wpx_row_bytes(&job.dst);
    unsigned head = min(-misalignment(row) & (CHUNK - 1), bytes);
    unsigned tail = head + (bytes - head) / CHUNK * CHUNK;
    unsigned block = blockIdx.x % job.across, first = head + threadIdx.x * CHUNK;
    unsigned phase = first % size;
    uint32_t words[4];
#pragma unroll
    for (int i = 0; i < 4; i++)
        words[i] =
            __funnelshift_r(job.pixels[phase / 4 + i], job.pixels[phase / 4 + i + 1], 8 * phase);
    await_earlier_work();
#pragma unroll
    for (int i = 0; i < THREAD_CHUNKS; i++)
        if (unsigned at = block * BLOCK_BYTES + first + i * STRIDE; at < tail)
            *reinterpret_cast<uint4 *>(row + at) = {words[0], words[1], words[2], words[3]};
    if (block == 0 && threadIdx.x < head + bytes - tail) {
        unsigned at = threadIdx.x < head ? threadIdx.x : tail + threadIdx.x - head;
        row[at] = reinterpret_cast<const uint8_t *>(job.pixels)[at % size];
    }
}

} // namespace
} // namespace wpx

wpx_status wpx_fill_cuda(const wpx_task *task) {
    using namespace wpx;
    wpx_task joined = *task;
    wpx_join_rows(&joined);
    Job job = {joined.dst[0], unsigned(wpx_divide_up(wpx_row_bytes(joined.dst), BLOCK_BYTES)), {}};
    int size = wpx_sample_bytes(job.dst.type);
    for (int i = 0; i < int(sizeof job.pixels) / size; i++)
        memcpy(reinterpret_cast<uint8_t *>(job.pixels) + i * size,
               &wpx_routes_of(task)->constant[i % job.dst.channels], size);
    return launch(task, fill, int64_t(job.across) * job.dst.height, THREADS, 0, job);
}
