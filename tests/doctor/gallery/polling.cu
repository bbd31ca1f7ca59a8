// Only the host orders these streams: it polls an event, polls a stream, and waits for an event.
#include "gallery.cuh"

__global__ void add(float *image, int count, float amount) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        image[i] += amount;
}

int main() {
    const int count = 640 * 480, blocks = div_up(count, 256);
    std::vector<float> in = noise<float>(count), out(count);

    float *image;
    cudaStream_t a, b;
    cudaEvent_t done;
    cudaMalloc(&image, count * sizeof(float));
    cudaStreamCreateWithFlags(&a, cudaStreamNonBlocking);
    cudaStreamCreateWithFlags(&b, cudaStreamNonBlocking);
    cudaEventCreate(&done);

    cudaMemcpyAsync(image, in.data(), count * sizeof(float), cudaMemcpyHostToDevice, a);
    add<<<blocks, 256, 0, a>>>(image, count, 1);
    cudaEventRecord(done, a);
    while (cudaEventQuery(done) == cudaErrorNotReady)
        continue;

    add<<<blocks, 256, 0, b>>>(image, count, 2);
    while (cudaStreamQuery(b) == cudaErrorNotReady)
        continue;

    add<<<blocks, 256, 0, a>>>(image, count, 4);
    cudaEventRecord(done, a);
    cudaEventSynchronize(done);
    cudaMemcpy(out.data(), image, count * sizeof(float), cudaMemcpyDeviceToHost);

    cudaEventDestroy(done);
    cudaStreamDestroy(a);
    cudaStreamDestroy(b);
    cudaFree(image);
    return verdict(every(count, [&](int i) { return out[i] == in[i] + 7; }));
}
