// Nothing is copied: the host writes mapped and managed inputs, and reads the outputs, directly.
#include "gallery.cuh"

__global__ void sum_and_difference(const float *a, const float *b, float *sum, float *difference,
                                   int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count) {
        sum[i] = a[i] + b[i];
        difference[i] = a[i] - b[i];
    }
}

int main() {
    const int count = 640 * 480;
    float *a, *b, *sum, *difference, *d_a, *d_sum;
    cudaHostAlloc(&a, count * sizeof(float), cudaHostAllocMapped);
    cudaHostAlloc(&sum, count * sizeof(float), cudaHostAllocMapped);
    cudaHostGetDevicePointer(&d_a, a, 0);
    cudaHostGetDevicePointer(&d_sum, sum, 0);
    cudaMallocManaged(&b, count * sizeof(float));
    cudaMallocManaged(&difference, count * sizeof(float));
    for (int i = 0; i < count; i++) {
        a[i] = i;
        b[i] = i % 251;
    }

    sum_and_difference<<<div_up(count, 256), 256>>>(d_a, b, d_sum, difference, count);
    cudaDeviceSynchronize();

    bool right =
        every(count, [&](int i) { return sum[i] == i + i % 251 && difference[i] == i - i % 251; });
    cudaFreeHost(a);
    cudaFreeHost(sum);
    cudaFree(b);
    cudaFree(difference);
    return verdict(right);
}
