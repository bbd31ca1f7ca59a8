// A struct is copied to the device, but the pixels that it points to stay on the host.
#include "gallery.cuh"

struct Picture {
    int width, height;
    uchar3 *pixels;
};

__global__ void green_plane(const Picture *picture, uint8_t *plane) {
    int i = blockIdx.x * blockDim.x + threadIdx.x;
    if (i < picture->width * picture->height)
        plane[i] = picture->pixels[i].y;
}

int main() {
    const int width = 640, height = 480, count = width * height;
    std::vector<uchar3> rgb = noise<uchar3>(count);
    std::vector<uint8_t> green(count);
    Picture picture = {width, height, rgb.data()};

#if FIXED
    cudaMalloc(&picture.pixels, count * sizeof(uchar3));
    cudaMemcpy(picture.pixels, rgb.data(), count * sizeof(uchar3), cudaMemcpyHostToDevice);
#endif
    Picture *d_picture;
    uint8_t *d_green;
    cudaMalloc(&d_picture, sizeof(Picture));
    cudaMalloc(&d_green, count);
    cudaMemcpy(d_picture, &picture, sizeof(Picture), cudaMemcpyHostToDevice);

    green_plane<<<div_up(count, 256), 256>>>(d_picture, d_green); // blame
    cudaMemcpy(green.data(), d_green, count, cudaMemcpyDeviceToHost);
    return verdict(every(count, [&](int i) { return green[i] == rgb[i].y; }));
}
