// A picture passes from one kernel to the next by way of a cudaArray.
#include "gallery.cuh"

__global__ void twice(const float *src, float *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        dst[i] = 2 * src[i];
}

int main() {
    const int width = 300, height = 200, count = width * height;
    const size_t row = width * sizeof(float);
    std::vector<float> in = noise<float>(count), out(count);

    float *d_in, *d_out;
    cudaArray_t array;
    cudaChannelFormatDesc format = cudaCreateChannelDesc<float>();
    cudaMalloc(&d_in, row * height);
    cudaMalloc(&d_out, row * height);
    cudaMallocArray(&array, &format, width, height);

    cudaMemcpy2DToArray(array, 0, 0, in.data(), row, row, height, cudaMemcpyHostToDevice);
    cudaMemcpy2DFromArray(d_in, row, array, 0, 0, row, height, cudaMemcpyDeviceToDevice);
    twice<<<div_up(count, 256), 256>>>(d_in, d_out, count);
    cudaMemcpy2DToArrayAsync(array, 0, 0, d_out, row, row, height, cudaMemcpyDeviceToDevice);
    cudaMemcpy2DFromArray(out.data(), row, array, 0, 0, row, height, cudaMemcpyDeviceToHost);
    return verdict(every(count, [&](int i) { return out[i] == 2 * in[i]; }));
}
