// Threads overwrite what others read, but each block owns a pair of tiles and has a barrier.
#include "gallery.cuh"

constexpr int tile = 32;

__global__ void transpose(float *image, int side) {
    __shared__ float upper[tile][tile + 1], lower[tile][tile + 1];
    if (blockIdx.x < blockIdx.y)
        return;
    int x = threadIdx.x, y = threadIdx.y;
    float *above = image + (blockIdx.y * tile + y) * side + blockIdx.x * tile + x;
    float *below = image + (blockIdx.x * tile + y) * side + blockIdx.y * tile + x;
    upper[y][x] = *above;
    lower[y][x] = *below;
    __syncthreads();
    *above = lower[x][y];
    if (blockIdx.x != blockIdx.y)
        *below = upper[x][y];
}

int main() {
    const int side = 512;
    const size_t bytes = sizeof(float) * side * side;
    std::vector<float> in = noise<float>(side * side), out(in.size());

    float *image;
    cudaMalloc(&image, bytes);
    cudaMemcpy(image, in.data(), bytes, cudaMemcpyHostToDevice);
    transpose<<<dim3(side / tile, side / tile), dim3(tile, tile)>>>(image, side);
    cudaMemcpy(out.data(), image, bytes, cudaMemcpyDeviceToHost);

    cudaFree(image);
    return verdict(
        every(side * side, [&](int i) { return out[i] == in[i % side * side + i / side]; }));
}
