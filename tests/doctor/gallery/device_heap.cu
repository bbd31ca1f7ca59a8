// A kernel uses memory that the host never allocated: the device's heap, and printf's buffer.
#include "gallery.cuh"

#include <stdlib.h>

__global__ void row_medians(const uint8_t *image, int width, uint8_t *medians) {
    int y = blockIdx.x * blockDim.x + threadIdx.x;
    int *counts = (int *)malloc(256 * sizeof(int));
    if (!counts)
        return;
    for (int value = 0; value < 256; value++)
        counts[value] = 0;
    for (int x = 0; x < width; x++)
        counts[image[y * width + x]]++;
    int median = 0;
    for (int seen = counts[0]; seen <= width / 2; seen += counts[median])
        median++;
    medians[y] = median;
    free(counts);
    if (y == 0)
        printf("the first row's median is %d\n", median);
}

int main() {
    const int width = 101, height = 64;
    std::vector<uint8_t> image = noise<uint8_t>(width * height), medians(height);

    uint8_t *d_image, *d_medians;
    cudaMalloc(&d_image, image.size());
    cudaMalloc(&d_medians, height);
    cudaMemcpy(d_image, image.data(), image.size(), cudaMemcpyHostToDevice);
    row_medians<<<height / 32, 32>>>(d_image, width, d_medians);
    cudaDeviceSynchronize();
    cudaMemcpy(medians.data(), d_medians, height, cudaMemcpyDeviceToHost);

    cudaFree(d_image);
    cudaFree(d_medians);
    return verdict(every(height, [&](int y) {
        int below = 0, above = 0;
        for (int x = 0; x < width; x++) {
            below += image[y * width + x] < medians[y];
            above += image[y * width + x] > medians[y];
        }
        return below <= width / 2 && above <= width / 2;
    }));
}
