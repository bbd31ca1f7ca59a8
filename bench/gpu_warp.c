#include "gpu.h"

void bench_warp(void) {}
