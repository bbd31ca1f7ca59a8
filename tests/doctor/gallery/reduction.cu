// Blocks leave partial sums, and one block adds those into the first, which alone is read back.
#include "gallery.cuh"

constexpr int threads = 256;

template <typename T>
__global__ void block_sums(const T *values, int count, unsigned *sums) {
    __shared__ unsigned partial[threads];
    unsigned sum = 0;
    for (int i = blockIdx.x * threads + threadIdx.x; i < count; i += gridDim.x * threads)
        sum += values[i];
    partial[threadIdx.x] = sum;
    for (unsigned half = threads / 2; half > 0; half /= 2) {
        __syncthreads();
        if (threadIdx.x < half)
            partial[threadIdx.x] += partial[threadIdx.x + half];
    }
    if (threadIdx.x == 0)
        sums[blockIdx.x] = partial[0];
}

int main() {
    const int count = 1000 * 600, blocks = 120;
    std::vector<uint8_t> image = noise<uint8_t>(count);
    unsigned total = 0, expected = 0;
    for (uint8_t value : image)
        expected += value;

    uint8_t *d_image;
    unsigned *d_sums;
    cudaMalloc(&d_image, count);
    cudaMalloc(&d_sums, blocks * sizeof(unsigned));
    cudaMemcpy(d_image, image.data(), count, cudaMemcpyHostToDevice);
    block_sums<<<blocks, threads>>>(d_image, count, d_sums);
    block_sums<<<1, threads>>>(d_sums, blocks, d_sums);
    cudaMemcpy(&total, d_sums, sizeof total, cudaMemcpyDeviceToHost);

    cudaFree(d_image);
    cudaFree(d_sums);
    return verdict(total == expected);
}
