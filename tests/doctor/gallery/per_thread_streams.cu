// Four host threads each fill a band of one image on their own default streams.
// Built with --default-stream=per-thread.
#include "gallery.cuh"

#include <thread>

constexpr int workers = 4, band = 640 * 120, count = workers * band;

__global__ void invert(const uint8_t *src, uint8_t *dst) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    dst[i] = 255 - src[i];
}

static void work(const uint8_t *pixels, uint8_t *d_band) {
    uint8_t *d_in;
    cudaMalloc(&d_in, band);
    cudaMemcpyAsync(d_in, pixels, band, cudaMemcpyHostToDevice);
    invert<<<band / 256, 256>>>(d_in, d_band);
    cudaStreamSynchronize(cudaStreamPerThread);
    cudaFree(d_in);
}

int main() {
    std::vector<uint8_t> in = noise<uint8_t>(count), out(count);
    uint8_t *d_out;
    cudaMalloc(&d_out, count);

    std::thread threads[workers];
    for (int t = 0; t < workers; t++)
        threads[t] = std::thread(work, &in[t * band], d_out + t * band);
    for (std::thread &thread : threads)
        thread.join();
    cudaMemcpy(out.data(), d_out, count, cudaMemcpyDeviceToHost);

    cudaFree(d_out);
    return verdict(every(count, [&](int i) { return out[i] == 255 - in[i]; }));
}
