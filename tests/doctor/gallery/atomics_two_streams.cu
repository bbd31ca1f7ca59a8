// Two streams add to the same bins in no order, which atomics allow.
#include "gallery.cuh"

__global__ void histogram(const uint8_t *image, int count, unsigned *bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        atomicAdd(&bins[image[i]], 1U);
}

int main() {
    const int half = 640 * 240;
    std::vector<uint8_t> image = noise<uint8_t>(2 * half);
    unsigned bins[256] = {}, expected[256] = {};
    for (uint8_t value : image)
        expected[value]++;

    uint8_t *d_image;
    unsigned *d_bins;
    cudaStream_t top, bottom;
    cudaMalloc(&d_image, image.size());
    cudaMalloc(&d_bins, sizeof bins);
    cudaStreamCreate(&top);
    cudaStreamCreate(&bottom);

    // These streams are blocking ones, so the default stream's work is ordered with theirs.
    cudaMemcpy(d_image, image.data(), image.size(), cudaMemcpyHostToDevice);
    cudaMemset(d_bins, 0, sizeof bins);
    histogram<<<div_up(half, 256), 256, 0, top>>>(d_image, half, d_bins);
    histogram<<<div_up(half, 256), 256, 0, bottom>>>(d_image + half, half, d_bins);
    cudaMemcpy(bins, d_bins, sizeof bins, cudaMemcpyDeviceToHost);

    cudaStreamDestroy(top);
    cudaStreamDestroy(bottom);
    cudaFree(d_image);
    cudaFree(d_bins);
    return verdict(every(256, [&](int i) { return bins[i] == expected[i]; }));
}
