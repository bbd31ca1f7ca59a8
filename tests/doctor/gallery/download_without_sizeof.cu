// The read-back counts floats where it should count bytes.
#include "gallery.cuh"

__global__ void normalize(const uint8_t *src, float *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[i] / 256.0f;
}

int main() {
    const int count = 1000 * 600;
    std::vector<uint8_t> in = noise<uint8_t>(count);
    std::vector<float> out(count);

    uint8_t *d_in;
    float *d_out;
    cudaMalloc(&d_in, count);
    cudaMalloc(&d_out, count * sizeof(float));
    cudaMemcpy(d_in, in.data(), count, cudaMemcpyHostToDevice);

    normalize<<<div_up(count, 256), 256>>>(d_in, d_out, count);
    size_t size = FIXED ? count * sizeof(float) : count;
    cudaMemcpy(out.data(), d_out, size, cudaMemcpyDeviceToHost); // blame

    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(every(count, [&](int i) { return out[i] == in[i] / 256.0f; }));
}
