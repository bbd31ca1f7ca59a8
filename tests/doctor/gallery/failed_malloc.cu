// A size that is already in bytes is multiplied by the pixel count, and nobody sees the refusal.
#include "gallery.cuh"

__global__ void widen(const uint8_t *src, float *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[i];
}

int main() {
    const int count = 1920 * 1080;
    const size_t size = count * sizeof(float);
    std::vector<uint8_t> in = noise<uint8_t>(count);
    std::vector<float> out(count);

    uint8_t *d_in = nullptr;
    float *d_out = nullptr;
    cudaMalloc(&d_in, count);
    cudaMalloc(&d_out, FIXED ? size : count * size); // blame
    cudaMemcpy(d_in, in.data(), count, cudaMemcpyHostToDevice);
    widen<<<div_up(count, 256), 256>>>(d_in, d_out, count);
    cudaMemcpy(out.data(), d_out, size, cudaMemcpyDeviceToHost);

    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(every(count, [&](int i) { return out[i] == in[i]; }));
}
