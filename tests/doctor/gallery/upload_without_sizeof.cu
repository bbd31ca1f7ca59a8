// A helper that uploads an array counts elements where it should count bytes.
#include "gallery.cuh"

__global__ void threshold(const float *src, uint8_t *mask, int count, float level) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        mask[i] = src[i] > level ? 255 : 0;
}

template <typename T>
T *upload(const std::vector<T> &host) {
    T *device;
    cudaMalloc(&device, host.size() * sizeof(T));
    size_t size = FIXED ? host.size() * sizeof(T) : host.size();
    cudaMemcpy(device, host.data(), size, cudaMemcpyHostToDevice); // blame
    return device;
}

int main() {
    const int count = 512 * 512;
    std::vector<float> image = noise<float>(count);
    std::vector<uint8_t> mask(count);

    float *d_image = upload(image);
    uint8_t *d_mask;
    cudaMalloc(&d_mask, count);
    threshold<<<count / 128, 128>>>(d_image, d_mask, count, 100);
    cudaMemcpy(mask.data(), d_mask, count, cudaMemcpyDeviceToHost);

    cudaFree(d_image);
    cudaFree(d_mask);
    return verdict(every(count, [&](int i) { return mask[i] == (image[i] > 100 ? 255 : 0); }));
}
