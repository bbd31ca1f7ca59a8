// One launch has two mistakes: its buffers are exchanged, and its grid has one dimension.
#include "gallery.cuh"

#define SIZE 512

__global__ void flip_kernel(const unsigned char *input, unsigned char *output) {
    int col = blockIdx.x * blockDim.x + threadIdx.x;
    int row = blockIdx.y * blockDim.y + threadIdx.y;
    if (col < SIZE && row < SIZE)
        output[row * SIZE + col] = input[(SIZE - 1 - row) * SIZE + col];
}

int main() {
    std::vector<uint8_t> image = noise<uint8_t>(SIZE * SIZE), result(image.size());

    unsigned char *d_image, *d_result;
    cudaMalloc((void **)&d_image, SIZE * SIZE);
    cudaMalloc((void **)&d_result, SIZE * SIZE);
    cudaMemcpy(d_image, image.data(), SIZE * SIZE, cudaMemcpyHostToDevice);

#if FIXED
    flip_kernel<<<dim3(SIZE / 16, SIZE / 16), dim3(16, 16)>>>(d_image, d_result);
#else
    flip_kernel<<<SIZE * SIZE / 256, 256>>>(d_result, d_image); // blame
#endif
    cudaMemcpy(result.data(), d_result, SIZE * SIZE, cudaMemcpyDeviceToHost);

    cudaFree(d_image);
    cudaFree(d_result);
    return verdict(every(SIZE * SIZE, [&](int i) {
        return result[i] == image[(SIZE - 1 - i / SIZE) * SIZE + i % SIZE];
    }));
}
