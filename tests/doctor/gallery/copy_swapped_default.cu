// The read-back names its source first, and cudaMemcpyDefault makes an upload of it.
#include "gallery.cuh"

__global__ void premultiply(const uchar4 *src, uchar4 *dst, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    uchar4 p = src[i];
    dst[i] = make_uchar4(p.x * p.w / 255, p.y * p.w / 255, p.z * p.w / 255, p.w);
}

int main() {
    const int count = 800 * 600;
    const size_t bytes = count * sizeof(uchar4);
    std::vector<uchar4> in = noise<uchar4>(count), out(count);

    uchar4 *gpu_in, *gpu_out;
    cudaMalloc(&gpu_in, bytes);
    cudaMalloc(&gpu_out, bytes);
    cudaMemcpy(gpu_in, in.data(), bytes, cudaMemcpyDefault);
    premultiply<<<div_up(count, 256), 256>>>(gpu_in, gpu_out, count);
#if FIXED
    cudaMemcpy(out.data(), gpu_out, bytes, cudaMemcpyDefault);
#else
    cudaMemcpy(gpu_out, out.data(), bytes, cudaMemcpyDefault); // blame
#endif

    cudaFree(gpu_in);
    cudaFree(gpu_out);
    return verdict(every(count, [&](int i) {
        uchar4 p = in[i], q = out[i];
        return q.x == p.x * p.w / 255 && q.y == p.y * p.w / 255 && q.z == p.z * p.w / 255 &&
               q.w == p.w;
    }));
}
