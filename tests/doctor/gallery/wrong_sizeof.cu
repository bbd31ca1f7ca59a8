// Points gained a normal, and their buffer is still sized for float4. The overrun crosses a little
// slack and spoils the next allocation.
#include "gallery.cuh"

struct Point {
    float3 position, normal;
};

__global__ void make_points(const uint16_t *depth, Point *points, int width, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    int u = i % width, v = i / width;
    points[i] = {make_float3(u, v, depth[i]), make_float3(0, 0, -1)};
}

__global__ void shade(const Point *points, const float *light, float *shading, int count) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i >= count)
        return;
    float3 n = points[i].normal;
    float facing = n.x * light[3 * i] + n.y * light[3 * i + 1] + n.z * light[3 * i + 2];
    shading[i] = points[i].position.z * -facing;
}

int main() {
    const int width = 200, count = width * 150;
    std::vector<uint16_t> depth = noise<uint16_t>(count);
    std::vector<float> light = noise<float>(3 * count, 2), shading(count);

    uint16_t *d_depth;
    Point *d_points;
    float *d_light, *d_shading;
    cudaMalloc(&d_depth, count * sizeof(uint16_t));
    cudaMalloc(&d_points, count * (FIXED ? sizeof(Point) : sizeof(float4)));
    cudaMalloc(&d_light, 3 * count * sizeof(float));
    cudaMalloc(&d_shading, count * sizeof(float));
    cudaMemcpy(d_depth, depth.data(), count * sizeof(uint16_t), cudaMemcpyHostToDevice);
    cudaMemcpy(d_light, light.data(), 3 * count * sizeof(float), cudaMemcpyHostToDevice);

    make_points<<<div_up(count, 128), 128>>>(d_depth, d_points, width, count); // blame
    shade<<<div_up(count, 128), 128>>>(d_points, d_light, d_shading, count);
    cudaMemcpy(shading.data(), d_shading, count * sizeof(float), cudaMemcpyDeviceToHost);
    return verdict(every(count, [&](int i) { return shading[i] == depth[i] * light[3 * i + 2]; }));
}
