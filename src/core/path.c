#include "core/path.h"

#include <stdlib.h>
#include <string.h>

#include "base/error.h"
#include "cpu/features.h"

static const char *const names[WPX_PATH_COUNT] = {"reference", "neon",       "avx2",       "avx512",
                                                  "cuda",      "cuda_fused", "cuda_tensor"};

const char *wpx_path_name(wpx_path path) {
    return names[path];
}

static wpx_path find_path(const char *name, size_t length) {
    wpx_path path = WPX_PATH_REFERENCE;
    while (path < WPX_PATH_COUNT &&
           (strlen(names[path]) != length || strncmp(names[path], name, length) != 0))
        path++;
    return path;
}

static wpx_device device_of(wpx_path path) {
    return path >= WPX_PATH_CUDA ? WPX_DEVICE_CUDA : WPX_DEVICE_CPU;
}

static bool machine_has(wpx_path path) {
    if (path == WPX_PATH_AVX512)
        return wpx_cpu_has_avx512();
    if (path == WPX_PATH_AVX2)
        return wpx_cpu_has_avx2();
    return path != WPX_PATH_NEON || wpx_cpu_has_neon();
}

wpx_status wpx_best_path(wpx_device device, wpx_path *path) {
    *path = device == WPX_DEVICE_CUDA ? WPX_PATH_CUDA_TENSOR : WPX_PATH_AVX512;
    const char *caps = getenv("WARPIX_MAX_PATH");
    for (const char *name = caps; name && *name;) {
        size_t length = strcspn(name, ",");
        wpx_path cap = find_path(name, length);
        if (cap == WPX_PATH_COUNT)
            return WPX_FAIL(WPX_ERROR_ARGUMENT,
                            "WARPIX_MAX_PATH is \"%s\": unset it, or name paths, with commas "
                            "between, from reference, neon, avx2, avx512, cuda, cuda_fused and "
                            "cuda_tensor",
                            caps);
        if (device_of(cap) == device)
            *path = WPX_MIN(*path, cap);
        name += length + (name[length] == ',');
    }
    while (!machine_has(*path))
        (*path)--;
    return WPX_OK;
}
