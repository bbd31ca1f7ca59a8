// The read-back names its source first, so it fails.
#include "gallery.cuh"

__global__ void halve(const uint8_t *src, uint8_t *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[i] / 2;
}

int main() {
    const int count = 640 * 480;
    std::vector<uint8_t> in = noise<uint8_t>(count), out(count);

    uint8_t *d_in, *d_out;
    cudaMalloc(&d_in, count);
    cudaMalloc(&d_out, count);
    cudaMemcpy(d_in, in.data(), count, cudaMemcpyHostToDevice);
    halve<<<div_up(count, 512), 512>>>(d_in, d_out, count);
#if FIXED
    cudaMemcpy(out.data(), d_out, count, cudaMemcpyDeviceToHost);
#else
    cudaMemcpy(d_out, out.data(), count, cudaMemcpyDeviceToHost); // blame
#endif

    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(every(count, [&](int i) { return out[i] == in[i] / 2; }));
}
