// A block of 64x64 has four times the threads that a block may have.
#include "gallery.cuh"

constexpr int tile = FIXED ? 16 : 64;

__global__ void transpose(const float *src, float *dst, int side) {
    int x = blockIdx.x * tile + threadIdx.x;
    int y = blockIdx.y * tile + threadIdx.y;
    dst[y * side + x] = src[x * side + y];
}

int main() {
    const int side = 512;
    const size_t bytes = sizeof(float) * side * side;
    std::vector<float> in = noise<float>(side * side), out(in.size());

    float *d_in, *d_out;
    cudaMalloc(&d_in, bytes);
    cudaMalloc(&d_out, bytes);
    cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);
    transpose<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(d_in, d_out, side); // blame
    cudaDeviceSynchronize();
    cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyDeviceToHost);

    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(
        every(side * side, [&](int i) { return out[i] == in[i % side * side + i / side]; }));
}
