#pragma once

#include "kernels/filter/filter_run.cuh"
#include "kernels/separable/separable.h"

namespace wpx {

// Finishes total(0), total(1)... and writes them down a column.
template <class Math, int UNROLL, int MOST, class Total>
__device__ void store_results(const Images &images, const wpx_finish &finish, int column, int y,
                              int rows, Total total) {
    using Sample = typename Math::Sample;
    constexpr bool FLOAT = std::is_same_v<typename Math::Sum, float>;
    if (!finish.sharpens) {
        store_column<Math, UNROLL, MOST>(images, column, y, rows, [&](int row) {
            if constexpr (FLOAT)
                return total(row) + finish.bias;
            else
                return (total(row) + finish.unit / 2) >> (__ffs(finish.unit) - 1);
        });
    } else if constexpr (FLOAT || std::is_same_v<Sample, uint8_t>) {
        store_column_as<Sample, UNROLL, MOST>(images, column, y, rows, [&](int row) {
            const uint8_t *at = wpx_row(&images.src, y + row) + column * int(sizeof(Sample));
            float centre = images.aligned ? load_aligned<Sample>(at) : load_unaligned<Sample>(at);
            if constexpr (FLOAT)
                return wpx_finish_real(&finish, total(row), centre);
            else
                return wpx_finish_fixed(&finish, total(row), uint32_t(centre));
        });
    }
}

} // namespace wpx
