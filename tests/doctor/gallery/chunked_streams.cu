// Chunks of one buffer go up, through a kernel and down on three streams. The last is shorter.
#include "gallery.cuh"

__global__ void triple(const float *src, float *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = 3 * src[i];
}

int main() {
    const int count = 1000 * 600, chunk = 70001;
    float *in, *out, *d_in, *d_out;
    cudaMallocHost(&in, count * sizeof(float));
    cudaMallocHost(&out, count * sizeof(float));
    cudaMalloc(&d_in, count * sizeof(float));
    cudaMalloc(&d_out, count * sizeof(float));
    for (int i = 0; i < count; i++)
        in[i] = i + 1;

    cudaStream_t streams[3];
    for (cudaStream_t &stream : streams)
        cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking);
    for (int at = 0; at < count; at += chunk) {
        cudaStream_t stream = streams[at / chunk % 3];
        int n = count - at < chunk ? count - at : chunk;
        cudaMemcpyAsync(d_in + at, in + at, n * sizeof(float), cudaMemcpyHostToDevice, stream);
        triple<<<div_up(n, 256), 256, 0, stream>>>(d_in + at, d_out + at, n);
        cudaMemcpyAsync(out + at, d_out + at, n * sizeof(float), cudaMemcpyDeviceToHost, stream);
    }
    for (cudaStream_t stream : streams) {
        cudaStreamSynchronize(stream);
        cudaStreamDestroy(stream);
    }

    bool right = every(count, [&](int i) { return out[i] == 3 * in[i]; });
    cudaFreeHost(in);
    cudaFreeHost(out);
    cudaFree(d_in);
    cudaFree(d_out);
    return verdict(right);
}
