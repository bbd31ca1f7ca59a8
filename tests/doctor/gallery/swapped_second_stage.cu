// The second of two kernels has its source and destination exchanged.
#include "gallery.cuh"

__global__ void add(const int *src, int *dst, int amount, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[i] + amount;
}

int main() {
    const int count = 400 * 300, blocks = div_up(count, 256);
    const size_t bytes = count * sizeof(int);
    std::vector<int> in = noise<int>(count), out(count);

    int *d_in, *d_middle, *d_out;
    cudaMalloc(&d_in, bytes);
    cudaMalloc(&d_middle, bytes);
    cudaMalloc(&d_out, bytes);
    cudaMemcpy(d_in, in.data(), bytes, cudaMemcpyHostToDevice);
    add<<<blocks, 256>>>(d_in, d_middle, 5, count);
    add<<<blocks, 256>>>(FIXED ? d_middle : d_out, FIXED ? d_out : d_middle, 7, count); // blame
    cudaMemcpy(out.data(), d_out, bytes, cudaMemcpyDeviceToHost);
    return verdict(every(count, [&](int i) { return out[i] == in[i] + 12; }));
}
