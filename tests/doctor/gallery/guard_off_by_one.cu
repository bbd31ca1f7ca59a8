// The guard lets one thread too many through. It lands in the allocator's slack, so nothing faults.
#include "gallery.cuh"

__global__ void scale(const float *src, float *dst, int n, float factor) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (FIXED ? i >= n : i > n)
        return;
    dst[i] = factor * src[i];
}

int main() {
    const int n = 500 * 375;
    std::vector<float> in = noise<float>(n), out(n);

    float *d_in, *d_out;
    cudaMalloc(&d_in, n * sizeof(float));
    cudaMalloc(&d_out, n * sizeof(float));
    cudaMemcpy(d_in, in.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    scale<<<div_up(n, 256), 256>>>(d_in, d_out, n, 0.25f); // blame
    cudaMemcpy(out.data(), d_out, n * sizeof(float), cudaMemcpyDeviceToHost);

    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(every(n, [&](int i) { return out[i] == 0.25f * in[i]; }));
}
