// A library's kernels, with its own scratch memory and blocks that talk through it.
#include "gallery.cuh"

#include <algorithm>
#include <numeric>
#include <thrust/execution_policy.h>
#include <thrust/scan.h>
#include <thrust/sort.h>

int main() {
    const int count = 100000;
    std::vector<int> values = noise<int>(count), out(count);

    int *d_values;
    cudaMalloc(&d_values, count * sizeof(int));
    cudaMemcpy(d_values, values.data(), count * sizeof(int), cudaMemcpyHostToDevice);
    thrust::sort(thrust::device, d_values, d_values + count);
    thrust::inclusive_scan(thrust::device, d_values, d_values + count, d_values);
    cudaMemcpy(out.data(), d_values, count * sizeof(int), cudaMemcpyDeviceToHost);
    cudaFree(d_values);

    std::sort(values.begin(), values.end());
    std::partial_sum(values.begin(), values.end(), values.begin());
    return verdict(out == values);
}
