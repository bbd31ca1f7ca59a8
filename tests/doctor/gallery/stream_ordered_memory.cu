// Each frame takes its buffers from the stream's pool, so addresses return with other sizes.
#include "gallery.cuh"

__global__ void square(const uint8_t *src, uint16_t *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[i] * src[i];
}

int main() {
    cudaStream_t stream;
    cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);

    bool right = true;
    for (int count : {640 * 480, 320 * 240, 1000 * 600, 512 * 512}) {
        std::vector<uint8_t> in = noise<uint8_t>(count, count);
        std::vector<uint16_t> out(count);
        uint8_t *d_in;
        uint16_t *d_out;
        cudaMallocAsync(&d_in, count, stream);
        cudaMallocAsync(&d_out, count * sizeof(uint16_t), stream);
        cudaMemcpyAsync(d_in, in.data(), count, cudaMemcpyHostToDevice, stream);
        square<<<div_up(count, 256), 256, 0, stream>>>(d_in, d_out, count);
        cudaFreeAsync(d_in, stream);
        cudaMemcpyAsync(out.data(), d_out, count * sizeof(uint16_t), cudaMemcpyDeviceToHost,
                        stream);
        cudaFreeAsync(d_out, stream);
        cudaStreamSynchronize(stream);
        right &= every(count, [&](int i) { return out[i] == in[i] * in[i]; });
    }

    cudaStreamDestroy(stream);
    return verdict(right);
}
