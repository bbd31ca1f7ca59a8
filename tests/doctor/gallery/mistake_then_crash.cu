// Source and destination are exchanged, and the host aborts when it sees the result.
#include "gallery.cuh"

#include <stdlib.h>

__global__ void shrink(const float *src, float *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[i] / 4;
}

static void run(const float *src, float *dst, int count) {
    shrink<<<div_up(count, 256), 256>>>(src, dst, count); // blame
}

int main() {
    const int count = 512 * 512;
    std::vector<float> in = noise<float>(count), out(count);

    float *a, *b;
    cudaMalloc(&a, count * sizeof(float));
    cudaMalloc(&b, count * sizeof(float));
    cudaMemcpy(a, in.data(), count * sizeof(float), cudaMemcpyHostToDevice);
    run(FIXED ? a : b, FIXED ? b : a, count);
    cudaMemcpy(out.data(), b, count * sizeof(float), cudaMemcpyDeviceToHost);

    if (!every(count, [&](int i) { return out[i] == in[i] / 4; })) {
        verdict(false);
        fflush(stdout);
        abort();
    }
    cudaFree(a);
    cudaFree(b);
    return verdict(true);
}
