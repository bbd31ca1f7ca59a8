// The grid is given as rows and columns, where CUDA wants x and y.
#include "gallery.cuh"

namespace imgproc {

template <typename Pixel, int Shift>
__global__ void darken(const Pixel *src, Pixel *dst, int rows, int cols) {
    int c = blockIdx.x * blockDim.x + threadIdx.x;
    int r = blockIdx.y * blockDim.y + threadIdx.y;
    if (r < rows && c < cols)
        dst[r * cols + c] = src[r * cols + c] >> Shift;
}

template <typename Pixel>
void halve(const Pixel *src, Pixel *dst, int rows, int cols) {
    int down = div_up(rows, 16), across = div_up(cols, 16);
    dim3 grid = FIXED ? dim3(across, down) : dim3(down, across);
    darken<Pixel, 1><<<grid, dim3(16, 16)>>>(src, dst, rows, cols); // blame
}

} // namespace imgproc

int main() {
    const int rows = 480, cols = 640;
    const size_t bytes = sizeof(uint16_t) * rows * cols;
    std::vector<uint16_t> in = noise<uint16_t>(rows * cols), out(in.size());

    uint16_t *src, *dst;
    cudaMalloc(&src, bytes);
    cudaMalloc(&dst, bytes);
    cudaMemcpy(src, in.data(), bytes, cudaMemcpyHostToDevice);
    imgproc::halve(src, dst, rows, cols);
    cudaMemcpy(out.data(), dst, bytes, cudaMemcpyDeviceToHost);

    cudaFree(src);
    cudaFree(dst);
    return verdict(every(rows * cols, [&](int i) { return out[i] == in[i] / 2; }));
}
