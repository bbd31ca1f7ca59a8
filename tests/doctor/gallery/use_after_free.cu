// A helper frees the buffer that it returns.
#include "gallery.cuh"

__global__ void vignette(const uint8_t *src, const uint8_t *mask, uint8_t *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[i] * mask[i] / 255;
}

static uint8_t *load_mask(const std::vector<uint8_t> &mask) {
    uint8_t *d_mask;
    cudaMalloc(&d_mask, mask.size());
    cudaMemcpy(d_mask, mask.data(), mask.size(), cudaMemcpyHostToDevice);
#if !FIXED
    cudaFree(d_mask);
#endif
    return d_mask;
}

int main() {
    const int count = 640 * 480;
    std::vector<uint8_t> in = noise<uint8_t>(count), mask = noise<uint8_t>(count, 2), out(count);

    uint8_t *d_in, *d_out;
    cudaMalloc(&d_in, count);
    cudaMalloc(&d_out, count);
    cudaMemcpy(d_in, in.data(), count, cudaMemcpyHostToDevice);
    uint8_t *d_mask = load_mask(mask);

    vignette<<<div_up(count, 256), 256>>>(d_in, d_mask, d_out, count); // blame
    cudaMemcpy(out.data(), d_out, count, cudaMemcpyDeviceToHost);
    return verdict(every(count, [&](int i) { return out[i] == in[i] * mask[i] / 255; }));
}
