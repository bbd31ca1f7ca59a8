// A rig gained a third camera, and the read-back still fetches two.
#include "gallery.cuh"

struct Camera {
    int width, height;
    float cx, cy, inverse_focal;
};

__host__ __device__ inline float3 lift(Camera camera, int u, int v, float z) {
    float scale = z * camera.inverse_focal;
    return make_float3((u - camera.cx) * scale, (v - camera.cy) * scale, z);
}

__global__ void deproject(const uint16_t *depth, float3 *points, Camera camera) {
    int u = blockIdx.x * blockDim.x + threadIdx.x;
    int v = blockIdx.y * blockDim.y + threadIdx.y;
    if (u < camera.width && v < camera.height)
        points[v * camera.width + u] = lift(camera, u, v, depth[v * camera.width + u]);
}

int main() {
    const Camera camera = {320, 240, 160, 120, 1.0f / 256};
    const int cameras = 3, pixels = camera.width * camera.height;
    std::vector<uint16_t> depth = noise<uint16_t>(cameras * pixels);
    std::vector<float3> cloud(depth.size());

    uint16_t *d_depth;
    float3 *d_cloud;
    cudaMalloc(&d_depth, pixels * sizeof(uint16_t));
    cudaMalloc(&d_cloud, cameras * pixels * sizeof(float3));

    dim3 block(16, 16), grid(div_up(camera.width, 16), div_up(camera.height, 16));
    for (int c = 0; c < cameras; c++) {
        cudaMemcpy(d_depth, &depth[c * pixels], pixels * sizeof(uint16_t), cudaMemcpyHostToDevice);
        deproject<<<grid, block>>>(d_depth, d_cloud + c * pixels, camera);
    }
    size_t bytes = (FIXED ? cameras : 2) * pixels * sizeof(float3);
    cudaMemcpy(cloud.data(), d_cloud, bytes, cudaMemcpyDeviceToHost); // blame

    cudaFree(d_depth);
    cudaFree(d_cloud);
    return verdict(every(cameras * pixels, [&](int i) {
        float3 p = lift(camera, i % camera.width, i % pixels / camera.width, depth[i]);
        return cloud[i].x == p.x && cloud[i].y == p.y && cloud[i].z == p.z;
    }));
}
