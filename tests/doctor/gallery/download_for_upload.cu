// A download stands where the upload should, so the input is lost and the kernel gets none.
#include "gallery.cuh"

__global__ void posterize(const uint8_t *src, uint8_t *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = src[i] & 0xe0;
}

int main() {
    const int count = 1280 * 720;
    const std::vector<uint8_t> original = noise<uint8_t>(count);
    std::vector<uint8_t> image = original;

    uint8_t *d_src, *d_dst;
    cudaMalloc(&d_src, count);
    cudaMalloc(&d_dst, count);
#if FIXED
    cudaMemcpy(d_src, image.data(), count, cudaMemcpyHostToDevice);
#else
    cudaMemcpy(image.data(), d_src, count, cudaMemcpyDeviceToHost); // blame
#endif
    posterize<<<div_up(count, 1024), 1024>>>(d_src, d_dst, count);
    cudaMemcpy(image.data(), d_dst, count, cudaMemcpyDeviceToHost);

    cudaFree(d_src);
    cudaFree(d_dst);
    return verdict(every(count, [&](int i) { return image[i] == (original[i] & 0xe0); }));
}
