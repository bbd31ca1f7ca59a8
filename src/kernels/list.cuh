// Finds the image of a list that a block works on.
#pragma once

#include "cuda/launch.cuh"
#include "kernels/list.h"

namespace wpx {

class List {
  public:
    explicit List(const wpx_task &task) : images(task.list), count(task.list_count) {}

    __device__ bool is_used() const {
        return images;
    }

    // A whole warp calls this. Its lanes try 32 places at once, so a thousand images take two
    // loads.
    __device__ const wpx_listed_image &image_of_block() const {
        int first = 0;
        for (int left = count; left > 1;) {
            int stride = (left + WARP - 1) / WARP;
            int tried = int(threadIdx.x % WARP) * stride;
            bool has_begun = tried < left && images[first + tried].first_block <= blockIdx.x;
            int passed = (__popc(__ballot_sync(ALL_LANES, has_begun)) - 1) * stride;
            first += passed;
            left = min(stride, left - passed);
        }
        return images[first];
    }

  private:
    const wpx_listed_image *images;
    int count;
};

} // namespace wpx
