#include "cuda/check.h"

// Compiled for the same architectures as every other kernel, so it stands for them all.
static __global__ void probe() {}

cudaError_t wpx_cuda_probe(int *architecture) {
    cudaFuncAttributes attributes = {};
    cudaError_t result = cudaFuncGetAttributes(&attributes, probe);
    *architecture = attributes.ptxVersion;
    return result;
}
