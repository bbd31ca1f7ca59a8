// The cloud is allocated with another struct's sizeof, and two cameras of three are read back.
#include "gallery.cuh"

struct Point {
    float3 position, colour;
};

__global__ void make_points(Point *points, int pixels, int cameras) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < cameras * pixels)
        points[i] = {make_float3(i, 0, 1), make_float3(1, 1, 1)};
}

int main() {
    const int pixels = 160 * 120, cameras = 3, count = cameras * pixels;
    const size_t each = FIXED ? sizeof(Point) : sizeof(float4);
    std::vector<Point> cloud(count);

    Point *d_cloud;
    cudaMalloc(&d_cloud, count * each);
    make_points<<<div_up(count, 256), 256>>>(d_cloud, pixels, cameras); // blame
    size_t bytes = (FIXED ? cameras : 2) * pixels * each;
    cudaMemcpy(cloud.data(), d_cloud, bytes, cudaMemcpyDeviceToHost); // blame
    return verdict(every(count, [&](int i) { return cloud[i].position.x == i; }));
}
