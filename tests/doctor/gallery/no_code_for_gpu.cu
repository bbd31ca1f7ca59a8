// The source is right. The faulty twin is built for sm_75 alone, with no PTX for later GPUs.
#include "gallery.cuh"

__global__ void solarize(const uint8_t *src, uint8_t *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[i] < 128 ? src[i] : 255 - src[i];
}

int main() {
    const int count = 512 * 512;
    std::vector<uint8_t> in = noise<uint8_t>(count), out(count);

    uint8_t *d_in, *d_out;
    cudaMalloc(&d_in, count);
    cudaMalloc(&d_out, count);
    cudaMemcpy(d_in, in.data(), count, cudaMemcpyHostToDevice);
    solarize<<<div_up(count, 256), 256>>>(d_in, d_out, count); // blame
    cudaMemcpy(out.data(), d_out, count, cudaMemcpyDeviceToHost);

    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(
        every(count, [&](int i) { return out[i] == (in[i] < 128 ? in[i] : 255 - in[i]); }));
}
