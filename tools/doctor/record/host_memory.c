#include "doctor/record/host_memory.h"

#include <fcntl.h>
#include <unistd.h>

/* CUDA reserves the GPU's addresses in the process too, but unreadably. The kernel tries the read,
 * which gives an error instead of a signal. */
bool is_host_memory(uint64_t address) {
    static int ends[2] = {-1, -1};
    const uint64_t lowest = 1 << 16;
    const uint64_t highest = UINT64_C(1) << 48;
    if (address < lowest || address >= highest ||
        (ends[0] < 0 && pipe2(ends, O_CLOEXEC | O_NONBLOCK) != 0))
        return false;
    char byte = 0;
    const void *pointer = (const void *)(uintptr_t)address; // NOLINT(performance-no-int-to-ptr)
    return write(ends[1], pointer, 1) == 1 && read(ends[0], &byte, 1) == 1;
}
