/* From a decoder's NV12 surface to a detector's input, inside a CUDA graph. The CPU checks each
 * frame, and a box in the tensor is mapped back to the frame. */
#include <cuda_runtime_api.h>
#include <math.h>
#include <stdbool.h>
#include <string.h>

#include "common.h"

enum {
    WIDTH = 1920,
    HEIGHT = 1080,
    CODED_HEIGHT = 1088, /* a decoder rounds up to whole blocks, and puts the chroma after those */
    SURFACE_ROWS = CODED_HEIGHT * 3 / 2,
    SIDE = 640,
    FRAMES = 3
};

static const size_t tensor_bytes = sizeof(uint16_t) * 3 * SIDE * SIDE;

static void check_cuda(cudaError_t error) {
    if (error != cudaSuccess) {
        fprintf(stderr, "%s\n", cudaGetErrorString(error));
        exit(EXIT_FAILURE);
    }
}

/* All three lie in the memory that the context works on. On a GPU this only queues work. */
static void preprocess(wpx_context *context, void *surface, size_t pitch, void *input,
                       wpx_placement *placement) {
    wpx_yuv frame = {.kind = WPX_YUV_NV12, .matrix = WPX_YUV_BT709, .range = WPX_YUV_LIMITED};
    wpx_image tensor;
    wpx_image placements;
    check(wpx_yuv_wrap(&frame, surface, pitch * SURFACE_ROWS, WIDTH, HEIGHT, (int64_t)pitch,
                       CODED_HEIGHT, WPX_MEMORY_AUTO));
    check(wpx_image_wrap(&tensor, input, tensor_bytes, SIDE, SIDE, SIDE * sizeof(uint16_t),
                         WPX_F16P3, WPX_MEMORY_AUTO));
    check(wpx_image_wrap(&placements, placement, sizeof *placement, 4, 1, sizeof *placement,
                         WPX_F32C1, WPX_MEMORY_AUTO));
    wpx_to_tensor_params params = {WPX_PARAMS_INIT(to_tensor), .fit = WPX_FIT_LETTERBOX,
                                   .like = WPX_LIKE_OPENCV, .placements = &placements};
    check(wpx_yuv_to_tensor(context, &frame, 1, &tensor, &params));
}

/* Stands for the decoder. */
static void draw(uint8_t *surface, int number) {
    for (int y = 0; y < SURFACE_ROWS; y++)
        for (int x = 0; x < WIDTH; x++)
            *surface++ = (uint8_t)((x * number) ^ y);
}

/* A box that covers the picture in the tensor must come back as the whole frame. */
static bool maps_back(wpx_placement place) {
    float box[] = {0, 140, 640, 500};
    const float whole[] = {0, 0, WIDTH, HEIGHT};
    bool is_right = true;
    for (int i = 0; i < 4; i++) {
        box[i] = i % 2 ? (box[i] - place.offset_y) / place.scale_y
                       : (box[i] - place.offset_x) / place.scale_x;
        is_right &= fabsf(box[i] - whole[i]) < 0.01F;
    }
    printf("the box is %.0f, %.0f, %.0f, %.0f in the frame\n", box[0], box[1], box[2], box[3]);
    return is_right;
}

static bool equals_the_cpus(uint8_t *decoded, const void *input) {
    static uint16_t expected[3][SIDE][SIDE];
    static uint16_t got[3][SIDE][SIDE];
    wpx_context *cpu;
    wpx_placement placement;
    check(wpx_context_create(&cpu, NULL));
    preprocess(cpu, decoded, WIDTH, expected, &placement);
    wpx_context_destroy(cpu);
    check_cuda(cudaMemcpy(got, input, tensor_bytes, cudaMemcpyDeviceToHost));
    return memcmp(got, expected, tensor_bytes) == 0;
}

int main(void) {
    int32_t gpus;
    if (wpx_gpu_count(&gpus) != WPX_OK) {
        fprintf(stderr, "this example needs a GPU: %s\n", wpx_last_error());
        return 77;
    }
    cudaStream_t stream;
    wpx_context *gpu;
    check_cuda(cudaStreamCreateWithFlags(&stream, cudaStreamNonBlocking));
    wpx_context_params on_stream = {WPX_PARAMS_INIT(context), .device = WPX_DEVICE_CUDA,
                                    .stream = stream};
    check(wpx_context_create(&gpu, &on_stream));

    void *surface;
    void *input;
    void *device_placement;
    size_t pitch;
    check_cuda(cudaMallocPitch(&surface, &pitch, WIDTH, SURFACE_ROWS));
    check_cuda(cudaMalloc(&input, tensor_bytes));
    check_cuda(cudaMalloc(&device_placement, sizeof(wpx_placement)));

    cudaGraph_t graph;
    cudaGraphExec_t replay;
    preprocess(gpu, surface, pitch, input, device_placement); /* loads the kernels */
    check_cuda(cudaStreamBeginCapture(stream, cudaStreamCaptureModeGlobal));
    preprocess(gpu, surface, pitch, input, device_placement);
    /* The detector's own kernels would follow here. */
    check_cuda(cudaStreamEndCapture(stream, &graph));
    check_cuda(cudaGraphInstantiateWithFlags(&replay, graph, 0));

    static uint8_t decoded[SURFACE_ROWS * WIDTH];
    int right = 0;
    for (int number = 1; number <= FRAMES; number++) {
        draw(decoded, number);
        check_cuda(cudaMemcpy2DAsync(surface, pitch, decoded, WIDTH, WIDTH, SURFACE_ROWS,
                                     cudaMemcpyHostToDevice, stream));
        check_cuda(cudaGraphLaunch(replay, stream));
        check_cuda(cudaStreamSynchronize(stream));
        right += equals_the_cpus(decoded, input);
    }
    printf("%d of %d tensors equal the CPU's\n", right, FRAMES);
    wpx_placement placement;
    check_cuda(cudaMemcpy(&placement, device_placement, sizeof placement, cudaMemcpyDeviceToHost));

    check_cuda(cudaGraphExecDestroy(replay));
    check_cuda(cudaGraphDestroy(graph));
    check_cuda(cudaFree(device_placement));
    check_cuda(cudaFree(input));
    check_cuda(cudaFree(surface));
    wpx_context_destroy(gpu);
    check_cuda(cudaStreamDestroy(stream));
    return maps_back(placement) && right == FRAMES ? EXIT_SUCCESS : EXIT_FAILURE;
}
