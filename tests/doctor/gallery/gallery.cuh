// What the gallery's programs share: test data and the verdict.
#ifndef WARPIX_GALLERY_CUH
#define WARPIX_GALLERY_CUH

#include <cuda_runtime.h>
#include <stdint.h>
#include <stdio.h>
#include <type_traits>
#include <vector>

// 0 builds a program with its mistake, and 1 its corrected twin.
#ifndef FIXED
#define FIXED 1
#endif

inline int div_up(int count, int step) {
    return (count + step - 1) / step;
}

// Whole numbers from 1 to 254, so that float sums are exact and black is never right by chance.
// Pixels such as uchar3 get one in each byte.
template <typename Pixel>
std::vector<Pixel> noise(size_t count, uint32_t seed = 1) {
    using Sample = std::conditional_t<std::is_arithmetic<Pixel>::value, Pixel, uint8_t>;
    std::vector<Pixel> pixels(count);
    Sample *samples = reinterpret_cast<Sample *>(pixels.data());
    for (size_t i = 0; i < count * sizeof(Pixel) / sizeof(Sample); i++) {
        seed = seed * 1664525U + 1013904223U;
        samples[i] = static_cast<Sample>(1 + (seed >> 16) % 254);
    }
    return pixels;
}

template <typename Test>
bool every(int count, Test holds) {
    for (int i = 0; i < count; i++)
        if (!holds(i))
            return false;
    return true;
}

// A wrong picture is no failure of the process, so the exit status is always 0.
inline int verdict(bool right) {
    puts(right ? "right" : "wrong");
    return 0;
}

#endif
