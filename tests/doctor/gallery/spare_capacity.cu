// Buffers are sized for the most that could be needed, and copied back whole.
#include "gallery.cuh"

__global__ void find_peaks(const uint8_t *image, uint8_t *mask, int count, int *peaks, int *found) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    bool peak = image[i] > 250;
    mask[i] = peak;
    if (peak)
        peaks[atomicAdd(found, 1)] = i;
}

int main() {
    const int capacity = 1280 * 720, count = 640 * 480;
    std::vector<uint8_t> image = noise<uint8_t>(count), mask(capacity);
    std::vector<int> peaks(capacity);

    uint8_t *d_image, *d_mask;
    int *d_peaks, *d_found, found = 0;
    cudaMalloc(&d_image, capacity);
    cudaMalloc(&d_mask, capacity);
    cudaMalloc(&d_peaks, capacity * sizeof(int));
    cudaMalloc(&d_found, sizeof(int));
    cudaMemcpy(d_image, image.data(), count, cudaMemcpyHostToDevice);
    cudaMemset(d_found, 0, sizeof(int));

    find_peaks<<<div_up(count, 256), 256>>>(d_image, d_mask, count, d_peaks, d_found);
    cudaMemcpy(&found, d_found, sizeof(int), cudaMemcpyDeviceToHost);
    cudaMemcpy(mask.data(), d_mask, capacity, cudaMemcpyDeviceToHost);
    cudaMemcpy(peaks.data(), d_peaks, capacity * sizeof(int), cudaMemcpyDeviceToHost);

    std::vector<int> listed(count);
    for (int k = 0; k < found; k++)
        listed.at(peaks[k])++;
    return verdict(
        every(count, [&](int i) { return mask[i] == (image[i] > 250) && listed[i] == mask[i]; }));
}
