// The read-back was pasted from the upload, and kept its direction.
#include "gallery.cuh"

__global__ void add_offset(float *image, int count, float offset) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        image[i] += offset;
}

int main() {
    const int count = 640 * 480;
    std::vector<float> in = noise<float>(count), out(count);

    float *d_image;
    cudaMalloc(&d_image, count * sizeof(float));
    cudaMemcpy(d_image, in.data(), count * sizeof(float), cudaMemcpyHostToDevice);
    add_offset<<<div_up(count, 256), 256>>>(d_image, count, 16);
    cudaMemcpyKind direction = FIXED ? cudaMemcpyDeviceToHost : cudaMemcpyHostToDevice;
    cudaMemcpy(out.data(), d_image, count * sizeof(float), direction); // blame

    cudaFree(d_image);
    return verdict(every(count, [&](int i) { return out[i] == in[i] + 16; }));
}
