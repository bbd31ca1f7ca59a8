// Each block needs one row of shared memory, and the launch asks for the whole image.
#include "gallery.cuh"

__global__ void reverse_rows(float *image, int width) {
    extern __shared__ float row[];
    float *line = image + blockIdx.x * width;
    for (int x = threadIdx.x; x < width; x += blockDim.x)
        row[x] = line[x];
    __syncthreads();
    for (int x = threadIdx.x; x < width; x += blockDim.x)
        line[x] = row[width - 1 - x];
}

int main() {
    const int width = 640, height = 480;
    const size_t bytes = sizeof(float) * width * height;
    std::vector<float> in = noise<float>(width * height), out(in.size());

    float *d_image;
    cudaMalloc(&d_image, bytes);
    cudaMemcpy(d_image, in.data(), bytes, cudaMemcpyHostToDevice);
    reverse_rows<<<height, 256, FIXED ? width * sizeof(float) : bytes>>>(d_image, width); // blame
    cudaMemcpy(out.data(), d_image, bytes, cudaMemcpyDeviceToHost);

    cudaFree(d_image);
    return verdict(every(width * height, [&](int i) {
        return out[i] == in[i / width * width + width - 1 - i % width];
    }));
}
