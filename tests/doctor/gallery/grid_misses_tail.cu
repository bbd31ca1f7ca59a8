// A grid of one dimension is rounded down, which leaves the last 192 pixels.
#include "gallery.cuh"

__global__ void blend(const float *a, const float *b, float *mix, int n) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < n)
        mix[i] = 0.5f * (a[i] + b[i]);
}

int main() {
    const int n = 1000 * 600, threads = 256;
    std::vector<float> a = noise<float>(n, 1), b = noise<float>(n, 2), mix(n);

    float *d_a, *d_b, *d_mix;
    cudaMalloc(&d_a, n * sizeof(float));
    cudaMalloc(&d_b, n * sizeof(float));
    cudaMalloc(&d_mix, n * sizeof(float));
    cudaMemcpy(d_a, a.data(), n * sizeof(float), cudaMemcpyHostToDevice);
    cudaMemcpy(d_b, b.data(), n * sizeof(float), cudaMemcpyHostToDevice);

    int blocks = FIXED ? (n + threads - 1) / threads : n / threads;
    blend<<<blocks, threads>>>(d_a, d_b, d_mix, n); // blame
    cudaMemcpy(mix.data(), d_mix, n * sizeof(float), cudaMemcpyDeviceToHost);

    cudaFree(d_a);
    cudaFree(d_b);
    cudaFree(d_mix);
    return verdict(every(n, [&](int i) { return mix[i] == 0.5f * (a[i] + b[i]); }));
}
