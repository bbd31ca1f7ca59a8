// An upload, a fill, a kernel and a download are captured once, and replayed for each frame.
#include "gallery.cuh"

__global__ void histogram(const uint8_t *image, int count, unsigned *bins) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < count)
        atomicAdd(&bins[image[i]], 1U);
}

int main() {
    const int count = 320 * 240;
    const size_t bin_bytes = 256 * sizeof(unsigned);
    uint8_t *frame, *d_frame;
    unsigned *bins, *d_bins;
    cudaMallocHost(&frame, count);
    cudaMallocHost(&bins, bin_bytes);
    cudaMalloc(&d_frame, count);
    cudaMalloc(&d_bins, bin_bytes);

    cudaStream_t stream;
    cudaGraph_t graph;
    cudaGraphExec_t replay;
    cudaStreamCreate(&stream);
    cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal);
    cudaMemcpyAsync(d_frame, frame, count, cudaMemcpyHostToDevice, stream);
    cudaMemsetAsync(d_bins, 0, bin_bytes, stream);
    histogram<<<div_up(count, 256), 256, 0, stream>>>(d_frame, count, d_bins);
    cudaMemcpyAsync(bins, d_bins, bin_bytes, cudaMemcpyDeviceToHost, stream);
    cudaStreamEndCapture(stream, &graph);
    cudaGraphInstantiateWithFlags(&replay, graph, 0);

    bool right = true;
    for (int seed = 1; seed <= 5; seed++) {
        std::vector<uint8_t> pixels = noise<uint8_t>(count, seed);
        unsigned expected[256] = {};
        for (int i = 0; i < count; i++) {
            frame[i] = pixels[i];
            expected[pixels[i]]++;
        }
        cudaGraphLaunch(replay, stream);
        cudaStreamSynchronize(stream);
        right &= every(256, [&](int i) { return bins[i] == expected[i]; });
    }

    cudaGraphExecDestroy(replay);
    cudaGraphDestroy(graph);
    cudaStreamDestroy(stream);
    return verdict(right);
}
