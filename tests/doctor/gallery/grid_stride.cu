// A grid far smaller than the image covers it by striding, in both directions.
#include "gallery.cuh"

__global__ void invert(const uint8_t *src, uint8_t *dst, int width, int height) {
    for (int y = blockIdx.y * blockDim.y + threadIdx.y; y < height; y += gridDim.y * blockDim.y)
        for (int x = blockIdx.x * blockDim.x + threadIdx.x; x < width; x += gridDim.x * blockDim.x)
            dst[y * width + x] = 255 - src[y * width + x];
}

int main() {
    const int width = 1000, height = 600;
    std::vector<uint8_t> in = noise<uint8_t>(width * height), out(in.size());

    uint8_t *d_in, *d_out;
    cudaMalloc(&d_in, in.size());
    cudaMalloc(&d_out, out.size());
    cudaMemcpy(d_in, in.data(), in.size(), cudaMemcpyHostToDevice);
    invert<<<dim3(8, 8), dim3(32, 8)>>>(d_in, d_out, width, height);
    cudaMemcpy(out.data(), d_out, out.size(), cudaMemcpyDeviceToHost);

    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(every(width * height, [&](int i) { return out[i] == 255 - in[i]; }));
}
