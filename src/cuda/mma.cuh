// Exact products of byte matrices on the integer tensor cores, made by a whole warp.
//
// With g = lane / 4 and t = lane % 4, and four bytes to a register:
//   A (16 rows)     a.x is row g and a.y row g + 8, columns 4t to 4t + 3
//   B (8 columns)   b is column g, rows 4t to 4t + 3
//   sum (16 x 8)    sum[0] and sum[1] are row g, columns 2t and 2t + 1; sum[2] and sum[3] row g + 8
#pragma once

#include <stdint.h>
#include <type_traits>

namespace wpx {

// B's bytes are unsigned, or signed if Byte is.
#define WPX_MMA(shape, operands, ...)                                                              \
    if constexpr (std::is_signed_v<Byte>)                                                          \
        asm("mma.sync.aligned." shape ".row.col.s32.u8.s8.s32 " operands ";" : __VA_ARGS__);       \
    else                                                                                           \
        asm("mma.sync.aligned." shape ".row.col.s32.u8.u8.s32 " operands ";" : __VA_ARGS__)

// sum += A B, over 16 columns of A.
template <class Byte = uint8_t>
__device__ void multiply_add(int (&sum)[4], uint2 a, uint32_t b) {
    // clang-format off
#if __CUDA_ARCH__ >= 800
    WPX_MMA("m16n8k16", "{%0,%1,%2,%3},{%4,%5},{%6},{%0,%1,%2,%3}",
            "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3]) : "r"(a.x), "r"(a.y), "r"(b));
#else // Turing multiplies eight rows at a time
    WPX_MMA("m8n8k16", "{%0,%1},{%2},{%3},{%0,%1}", "+r"(sum[0]), "+r"(sum[1]) : "r"(a.x), "r"(b));
    WPX_MMA("m8n8k16", "{%0,%1},{%2},{%3},{%0,%1}", "+r"(sum[2]), "+r"(sum[3]) : "r"(a.y), "r"(b));
#endif
    // clang-format on
}

// sum += A0 B0 + A1 B1.
template <class Byte = uint8_t>
__device__ void multiply_add(int (&sum)[4], uint2 a0, uint32_t b0, uint2 a1, uint32_t b1) {
#if __CUDA_ARCH__ >= 800
    // clang-format off
    WPX_MMA("m16n8k32", "{%0,%1,%2,%3},{%4,%5,%6,%7},{%8,%9},{%0,%1,%2,%3}",
            "+r"(sum[0]), "+r"(sum[1]), "+r"(sum[2]), "+r"(sum[3])
            : "r"(a0.x), "r"(a0.y), "r"(a1.x), "r"(a1.y), "r"(b0), "r"(b1));
    // clang-format on
#else
    multiply_add<Byte>(sum, a0, b0);
    multiply_add<Byte>(sum, a1, b1);
#endif
}

// sum += A[0] b(0) + A[1] b(1) + ...
template <int COUNT, class B>
__device__ void multiply_add_each(int (&sum)[4], const uint2 (&a)[COUNT], B b) {
#pragma unroll
    for (int i = 0; i + 1 < COUNT; i += 2)
        multiply_add(sum, a[i], b(i), a[i + 1], b(i + 1));
    if (COUNT % 2)
        multiply_add(sum, a[COUNT - 1], b(COUNT - 1));
}

#undef WPX_MMA

} // namespace wpx
