// A pitch in bytes steps a pointer to floats, four rows at a time.
#include "gallery.cuh"

namespace tone {

template <typename T>
__global__ void gain(const T *src, T *dst, size_t dst_pitch, int cols, int rows, T factor) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col >= cols || row >= rows)
        return;
    T *line = FIXED ? (T *)((char *)dst + row * dst_pitch) : dst + row * dst_pitch;
    line[col] = factor * src[row * cols + col];
}

} // namespace tone

int main() {
    const int cols = 300, rows = 200;
    const size_t line = cols * sizeof(float);
    std::vector<float> in = noise<float>(cols * rows), out(in.size());

    float *src, *dst;
    size_t pitch;
    cudaMalloc(&src, line * rows);
    cudaMallocPitch(&dst, &pitch, line, rows);
    cudaMemcpy(src, in.data(), line * rows, cudaMemcpyHostToDevice);

    dim3 threads(16, 16), blocks(div_up(cols, 16), div_up(rows, 16));
    tone::gain<<<blocks, threads>>>(src, dst, pitch, cols, rows, 2.0f); // blame
    cudaMemcpy2D(out.data(), line, dst, pitch, line, rows, cudaMemcpyDeviceToHost);

    cudaFree(src);
    cudaFree(dst);
    return verdict(every(cols * rows, [&](int i) { return out[i] == 2 * in[i]; }));
}
