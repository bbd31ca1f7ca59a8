// The least that a launch can cost the host.
#include <cuda_runtime.h>

namespace {
__global__ void do_nothing() {}
} // namespace

extern "C" void bench_bare_launch(cudaStream_t stream) {
    do_nothing<<<1, 1, 0, stream>>>();
}
