// The outer threads of a block only load its halo, yet the grid counts them as pixels.
#include "gallery.cuh"

constexpr int block_side = 16, tile_side = block_side - 2;

__global__ void diagonal(const float *src, float *dst, int width, int height) {
    __shared__ float tile[block_side][block_side];
    int u = threadIdx.x, v = threadIdx.y;
    int x = blockIdx.x * tile_side + u - 1, y = blockIdx.y * tile_side + v - 1;
    bool is_inside = x >= 0 && y >= 0 && x < width && y < height;
    tile[v][u] = is_inside ? src[y * width + x] : 0;
    __syncthreads();
    if (is_inside && u > 0 && v > 0 && u <= tile_side && v <= tile_side)
        dst[y * width + x] = tile[v - 1][u - 1] + tile[v + 1][u + 1];
}

int main() {
    const int width = 640, height = 480, step = FIXED ? tile_side : block_side;
    const size_t bytes = sizeof(float) * width * height;
    std::vector<float> in = noise<float>(width * height), out(in.size());

    float *d_in, *d_out;
    cudaMalloc(&d_in, bytes);
    cudaMalloc(&d_out, bytes);
    cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);
    dim3 block(block_side, block_side), grid(div_up(width, step), div_up(height, step));
    diagonal<<<grid, block>>>(d_in, d_out, width, height); // blame
    cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyDeviceToHost);

    auto at = [&](int x, int y) {
        return x >= 0 && y >= 0 && x < width && y < height ? in[y * width + x] : 0;
    };
    return verdict(every(width * height, [&](int i) {
        return out[i] == at(i % width - 1, i / width - 1) + at(i % width + 1, i / width + 1);
    }));
}
