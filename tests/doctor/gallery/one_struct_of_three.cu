// One camera's struct of three is uploaded, so the others' pointers lead nowhere.
#include "gallery.cuh"

struct Camera {
    const uint16_t *depth;
    float unit;
};

__global__ void to_metres(const Camera *cameras, float *metres, int pixels) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    Camera camera = cameras[blockIdx.y];
    if (i < pixels)
        metres[blockIdx.y * pixels + i] = camera.depth[i] * camera.unit;
}

int main() {
    const int pixels = 320 * 240, count = 3 * pixels;
    std::vector<uint16_t> depth = noise<uint16_t>(count);
    std::vector<float> metres(count);

    uint16_t *d_depth;
    float *d_metres;
    Camera *d_cameras;
    cudaMalloc(&d_depth, count * sizeof(uint16_t));
    cudaMalloc(&d_metres, count * sizeof(float));
    cudaMalloc(&d_cameras, 3 * sizeof(Camera));
    cudaMemcpy(d_depth, depth.data(), count * sizeof(uint16_t), cudaMemcpyHostToDevice);

    Camera cameras[] = {{d_depth, 0.5f}, {d_depth + pixels, 0.5f}, {d_depth + 2 * pixels, 0.5f}};
    size_t bytes = FIXED ? sizeof cameras : sizeof(Camera);
    cudaMemcpy(d_cameras, cameras, bytes, cudaMemcpyHostToDevice); // blame
    to_metres<<<dim3(div_up(pixels, 256), 3), 256>>>(d_cameras, d_metres, pixels);
    cudaMemcpy(metres.data(), d_metres, count * sizeof(float), cudaMemcpyDeviceToHost);
    return verdict(every(count, [&](int i) { return metres[i] == depth[i] * 0.5f; }));
}
