// The grid is rounded up, and nothing stops the spare threads.
#include "gallery.cuh"

__global__ void ramp(float *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (!FIXED || i < count)
        dst[i] = count - i;
}

int main() {
    const int count = 100 * 100;
    std::vector<float> out(count);

    float *d_out;
    cudaMalloc(&d_out, count * sizeof(float));
    ramp<<<div_up(count, 256), 256>>>(d_out, count); // blame
    cudaMemcpy(out.data(), d_out, count * sizeof(float), cudaMemcpyDeviceToHost);
    return verdict(every(count, [&](int i) { return out[i] == count - i; }));
}
