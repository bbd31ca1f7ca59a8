#include "gpu.h"

void bench_channels(void) {}
