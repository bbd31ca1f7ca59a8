// The second stage runs on its own stream, and does not wait for the first.
#include "gallery.cuh"

__global__ void to_float(const uint8_t *src, float *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[i];
}

__global__ void rotate_180(const float *src, float *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[count - 1 - i];
}

int main() {
    const int count = 1280 * 720, blocks = div_up(count, 256);
    std::vector<uint8_t> in = noise<uint8_t>(count);
    std::vector<float> out(count);

    uint8_t *d_in;
    float *d_between, *d_out;
    cudaMalloc(&d_in, count);
    cudaMalloc(&d_between, count * sizeof(float));
    cudaMalloc(&d_out, count * sizeof(float));
    cudaStream_t first, second;
    cudaStreamCreate(&first);
    cudaStreamCreate(&second);

    cudaMemcpyAsync(d_in, in.data(), count, cudaMemcpyHostToDevice, first);
    to_float<<<blocks, 256, 0, first>>>(d_in, d_between, count);
#if FIXED
    cudaEvent_t converted;
    cudaEventCreateWithFlags(&converted, cudaEventDisableTiming);
    cudaEventRecord(converted, first);
    cudaStreamWaitEvent(second, converted);
#endif
    rotate_180<<<blocks, 256, 0, second>>>(d_between, d_out, count); // blame
    cudaDeviceSynchronize();
    cudaMemcpy(out.data(), d_out, count * sizeof(float), cudaMemcpyDeviceToHost);
    return verdict(every(count, [&](int i) { return out[i] == in[count - 1 - i]; }));
}
