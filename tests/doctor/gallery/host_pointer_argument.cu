// The table is uploaded, but the kernel is given the host's copy.
#include "gallery.cuh"

__global__ void apply_table(const uint8_t *src, uint8_t *dst, const uint8_t *table, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = table[src[i]];
}

int main() {
    const int count = 640 * 480;
    std::vector<uint8_t> in = noise<uint8_t>(count), out(count);
    uint8_t table[256];
    for (int i = 0; i < 256; i++)
        table[i] = i * i / 255;

    uint8_t *d_in, *d_out, *d_table;
    cudaMalloc(&d_in, count);
    cudaMalloc(&d_out, count);
    cudaMalloc(&d_table, sizeof table);
    cudaMemcpy(d_in, in.data(), count, cudaMemcpyHostToDevice);
    cudaMemcpy(d_table, table, sizeof table, cudaMemcpyHostToDevice);

    apply_table<<<div_up(count, 256), 256>>>(d_in, d_out, FIXED ? d_table : table, count); // blame
    cudaMemcpy(out.data(), d_out, count, cudaMemcpyDeviceToHost);

    cudaFree(d_in);
    cudaFree(d_out);
    cudaFree(d_table);
    return verdict(every(count, [&](int i) { return out[i] == table[in[i]]; }));
}
