// Bytes that nobody writes or uses are copied back: a struct's padding, and an unused alpha.
#include "gallery.cuh"

struct Sample {
    float value;
    uint8_t valid;
};

__global__ void unpack(const uint8_t *rgb, uint8_t *rgba, Sample *samples, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    for (int c = 0; c < 3; c++)
        rgba[4 * i + c] = rgb[3 * i + c];
    samples[i].value = rgb[3 * i];
    samples[i].valid = rgb[3 * i + 1] > 20;
}

int main() {
    const int count = 640 * 480;
    std::vector<uint8_t> rgb = noise<uint8_t>(3 * count), rgba(4 * count);
    std::vector<Sample> samples(count);

    uint8_t *d_rgb, *d_rgba;
    Sample *d_samples;
    cudaMalloc(&d_rgb, rgb.size());
    cudaMalloc(&d_rgba, rgba.size());
    cudaMalloc(&d_samples, count * sizeof(Sample));
    cudaMemcpy(d_rgb, rgb.data(), rgb.size(), cudaMemcpyHostToDevice);
    unpack<<<div_up(count, 256), 256>>>(d_rgb, d_rgba, d_samples, count);
    cudaMemcpy(rgba.data(), d_rgba, rgba.size(), cudaMemcpyDeviceToHost);
    cudaMemcpy(samples.data(), d_samples, count * sizeof(Sample), cudaMemcpyDeviceToHost);

    cudaFree(d_rgb);
    cudaFree(d_rgba);
    cudaFree(d_samples);
    return verdict(every(count, [&](int i) {
        return every(3, [&](int c) { return rgba[4 * i + c] == rgb[3 * i + c]; }) &&
               samples[i].value == rgb[3 * i] && samples[i].valid == (rgb[3 * i + 1] > 20);
    }));
}
