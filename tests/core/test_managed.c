/* Managed memory on a GPU that keeps it from the CPU while kernels run, as Jetson's does. The
 * linker's --wrap makes the driver say that of any GPU. */
#include "cuda/driver.h"
#include "support/cuda_calls.h"

static int is_shared;

static CUresult read_attribute(int *value, CUdevice_attribute name, CUdevice device) {
    assert_int_equal(name, CU_DEVICE_ATTRIBUTE_CONCURRENT_MANAGED_ACCESS);
    assert_int_equal(device, 0);
    *value = is_shared;
    return CUDA_SUCCESS;
}

// NOLINTBEGIN(bugprone-reserved-identifier)
const wpx_driver *__real_wpx_loaded_driver(void);
const wpx_driver *__wrap_wpx_loaded_driver(void);

const wpx_driver *__wrap_wpx_loaded_driver(void) {
    static wpx_driver changed;
    const wpx_driver *real = __real_wpx_loaded_driver();
    if (!real)
        return NULL;
    changed = *real;
    changed.cuDeviceGetAttribute = read_attribute;
    return &changed;
}
// NOLINTEND(bugprone-reserved-identifier)

TEST(the_cpu_waits_for_kernels_only_where_it_must) {
    wpx_context *gpu = make_context(WPX_DEVICE_CUDA, NULL, 0);
    wpx_context *cpu = make_context(WPX_DEVICE_CPU, NULL, 0);
    wpx_image managed = make_image(gpu, 8, 8, WPX_U8C1, WPX_MEMORY_MANAGED);
    cudaStream_t unrelated;
    assert_cuda(cudaStreamCreateWithFlags(&unrelated, cudaStreamNonBlocking));

    is_shared = 0;
    assert_cuda(cudaLaunchHostFunc(unrelated, pause_stream, NULL));
    assert_ok(wpx_fill(cpu, &managed, (double[]){7}, 1));
    assert_cuda(cudaStreamQuery(unrelated));

    is_shared = 1;
    atomic_bool released = false;
    assert_cuda(cudaLaunchHostFunc(unrelated, hold_stream, &released));
    wpx_status status = wpx_fill(cpu, &managed, (double[]){9}, 1);
    released = true;
    assert_ok(status);
    assert_int_equal(*(const uint8_t *)managed.data, 9);

    assert_cuda(cudaStreamSynchronize(unrelated));
    assert_cuda(cudaStreamDestroy(unrelated));
    assert_ok(wpx_image_free(&managed));
    wpx_context_destroy(cpu);
    wpx_context_destroy(gpu);
}

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {CASE(the_cpu_waits_for_kernels_only_where_it_must)};
    return RUN_SUITE(tests);
}
