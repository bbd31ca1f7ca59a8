// The source is read only by asynchronous copies into shared memory: cp.async, from sm_80.
#include "gallery.cuh"

#include <cuda_pipeline_primitives.h>

constexpr int side = 512;

__global__ void mirror_rows(const float *src, float *dst) {
    __shared__ float4 row[side / 4];
    __pipeline_memcpy_async(&row[threadIdx.x], src + blockIdx.x * side + 4 * threadIdx.x, 16);
    __pipeline_commit();
    __pipeline_wait_prior(0);
    __syncthreads();
    for (int x = threadIdx.x; x < side; x += blockDim.x)
        dst[blockIdx.x * side + x] = reinterpret_cast<const float *>(row)[side - 1 - x];
}

int main() {
    const size_t bytes = sizeof(float) * side * side;
    std::vector<float> in = noise<float>(side * side), out(in.size());

    float *d_in, *d_out;
    cudaMalloc(&d_in, bytes);
    cudaMalloc(&d_out, bytes);
    cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);
    mirror_rows<<<side, side / 4>>>(d_in, d_out);
    cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyDeviceToHost);

    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(every(
        side * side, [&](int i) { return out[i] == in[i / side * side + side - 1 - i % side]; }));
}
