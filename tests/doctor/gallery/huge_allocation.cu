// A kernel writes all of 4 GiB, and a piece near the end is read back.
#include "gallery.cuh"

__global__ void number(uint32_t *words, size_t count) {
    size_t stride = (size_t)gridDim.x * blockDim.x;
    for (size_t i = (size_t)blockIdx.x * blockDim.x + threadIdx.x; i < count; i += stride)
        words[i] = i;
}

int main() {
    const size_t count = (size_t)1 << 30, start = count - 3000000;
    const int piece = 512 * 512;
    std::vector<uint32_t> out(piece);

    uint32_t *words;
    cudaMalloc(&words, count * sizeof(uint32_t));
    number<<<2048, 256>>>(words, count);
    cudaMemcpy(out.data(), words + start, piece * sizeof(uint32_t), cudaMemcpyDeviceToHost);

    cudaFree(words);
    return verdict(every(piece, [&](int i) { return out[i] == start + i; }));
}
