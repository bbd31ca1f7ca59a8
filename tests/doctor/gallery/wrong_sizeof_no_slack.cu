// A cloud of 24-byte points is sized for 16-byte ones. That is exactly 4 MiB, so the overrun goes
// straight into the next allocation.
#include "gallery.cuh"

struct PointXYZI {
    float x, y, z, intensity;
};

struct PointXYZRGB {
    float x, y, z, r, g, b;
};

constexpr int side = 512, count = side * side;

__global__ void make_cloud(const float *rgbd, PointXYZRGB *cloud) {
    int u = blockIdx.x * blockDim.x + threadIdx.x;
    int v = blockIdx.y * blockDim.y + threadIdx.y;
    const float *pixel = rgbd + 4 * (v * side + u);
    float z = pixel[3];
    cloud[v * side + u] = {u * z, v * z, z, pixel[0], pixel[1], pixel[2]};
}

int main() {
    std::vector<float> rgbd = noise<float>(4 * count);
    std::vector<PointXYZRGB> cloud(count);
    const size_t cloud_bytes = count * (FIXED ? sizeof(PointXYZRGB) : sizeof(PointXYZI));

    PointXYZRGB *d_cloud;
    float *d_rgbd;
    cudaMalloc(&d_cloud, cloud_bytes);
    cudaMalloc(&d_rgbd, rgbd.size() * sizeof(float));
    cudaMemcpy(d_rgbd, rgbd.data(), rgbd.size() * sizeof(float), cudaMemcpyHostToDevice);

    make_cloud<<<dim3(side / 16, side / 16), dim3(16, 16)>>>(d_rgbd, d_cloud); // blame
    cudaMemcpy(cloud.data(), d_cloud, cloud_bytes, cudaMemcpyDeviceToHost);

    cudaFree(d_cloud);
    cudaFree(d_rgbd);
    return verdict(every(count, [&](int i) {
        const float *pixel = &rgbd[4 * i];
        PointXYZRGB p = cloud[i];
        int u = i % side, v = i / side;
        return p.x == u * pixel[3] && p.y == v * pixel[3] && p.z == pixel[3] && p.r == pixel[0] &&
               p.g == pixel[1] && p.b == pixel[2];
    }));
}
