// Nothing is allocated: the data are the module's own variables, one of them initialised there.
#include "gallery.cuh"

constexpr int length = 4096, tap_count = 5, outputs = length - tap_count + 1;

__constant__ float taps[tap_count];
__device__ float samples[length], filtered[outputs];
__device__ float bias = 7;

__global__ void fir() {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= outputs)
        return;
    float sum = bias;
    for (int k = 0; k < tap_count; k++)
        sum += taps[k] * samples[i + k];
    filtered[i] = sum;
}

int main() {
    const float binomial[tap_count] = {1, 4, 6, 4, 1};
    std::vector<float> in = noise<float>(length), out(outputs);

    cudaMemcpyToSymbol(taps, binomial, sizeof binomial);
    cudaMemcpyToSymbol(samples, in.data(), length * sizeof(float));
    fir<<<div_up(outputs, 128), 128>>>();
    cudaMemcpyFromSymbol(out.data(), filtered, outputs * sizeof(float));

    return verdict(every(outputs, [&](int i) {
        float sum = 7;
        for (int k = 0; k < tap_count; k++)
            sum += binomial[k] * in[i + k];
        return out[i] == sum;
    }));
}
