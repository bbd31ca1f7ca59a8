#include "gpu.h"

void bench_convolve(void) {}
