// The default stream does not wait for a non-blocking one, so the kernel races the upload.
#include "gallery.cuh"

#include <string.h>

__global__ void red_plane(const uchar4 *frame, uint8_t *red, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        red[i] = frame[i].x;
}

int main() {
    const int count = 1280 * 720;
    const size_t bytes = count * sizeof(uchar4);
    std::vector<uchar4> frame = noise<uchar4>(count);
    std::vector<uint8_t> red(count);

    uchar4 *staging, *d_frame;
    uint8_t *d_red;
    cudaMallocHost(&staging, bytes);
    cudaMalloc(&d_frame, bytes);
    cudaMalloc(&d_red, count);
    cudaStream_t transfers;
    cudaStreamCreateWithFlags(&transfers, cudaStreamNonBlocking);

    memcpy(staging, frame.data(), bytes);
    cudaMemcpyAsync(d_frame, staging, bytes, cudaMemcpyHostToDevice, transfers);
#if FIXED
    cudaStreamSynchronize(transfers);
#endif
    red_plane<<<div_up(count, 256), 256>>>(d_frame, d_red, count); // blame
    cudaMemcpy(red.data(), d_red, count, cudaMemcpyDeviceToHost);

    cudaDeviceSynchronize();
    cudaStreamDestroy(transfers);
    cudaFreeHost(staging);
    cudaFree(d_frame);
    cudaFree(d_red);
    return verdict(every(count, [&](int i) { return red[i] == frame[i].x; }));
}
