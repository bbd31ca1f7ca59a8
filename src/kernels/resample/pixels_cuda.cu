// The nearest pixel, and OpenCV's linear arithmetic. These read so few pixels that each thread
// fetches its own, and need no tables. A thread has one column of its block's tile.
#include "kernels/resample/readers.cuh"
#include "kernels/resample/tile.cuh"

namespace wpx {
namespace {

constexpr int TILE_WIDTH = 128;
constexpr int TILE_HEIGHT = 16;
constexpr int ROW_STEP = THREADS / TILE_WIDTH;
constexpr int ROWS_AT_ONCE = 4;

struct alignas(16) TwoTaps {
    int first, last;
    uint32_t weights[2];
};

__device__ TwoTaps find_two_taps(const wpx_resizing &how, const wpx_geometry &geometry, int which,
                                 int pixel) {
    wpx_tap_run run = wpx_find_taps(&how, &geometry, which, pixel);
    auto weight = [](float share) {
        return uint32_t(wpx_store_weight(WPX_LINEAR_SUM, share, 0).fixed);
    };
    return {run.window.first,
            run.window.first + run.window.count - 1,
            {weight(1 - float(run.place)), weight(float(run.place))}};
}

template <class Reader, int CHANNELS>
__device__ void blend(const Reader &reader, TwoTaps across, TwoTaps down,
                      uint32_t (&pixel)[CHANNELS]) {
    uint32_t taps[2][2][CHANNELS];
    reader.read_pixel(across.first, down.first, taps[0][0]);
    reader.read_pixel(across.last, down.first, taps[0][1]);
    reader.read_pixel(across.first, down.last, taps[1][0]);
    reader.read_pixel(across.last, down.last, taps[1][1]);
#pragma unroll
    for (int c = 0; c < CHANNELS; c++) {
        uint32_t sum = 2;
#pragma unroll
        for (int row = 0; row < 2; row++)
            sum +=
                down.weights[row] *
                    ((across.weights[0] * taps[row][0][c] + across.weights[1] * taps[row][1][c]) >>
                     4) >>
                16;
        pixel[c] = sum >> 2;
    }
}

// Calls make(down, pixel) for this thread's pixels. Some rows' loads are in flight together.
template <int CHANNELS, class Make>
__device__ void make_column(const Tile<CHANNELS> &tile, int x, const TwoTaps *rows, Make make) {
    wpx_range shown = tile.shown[WPX_Y];
#pragma unroll 1
    for (int top = shown.begin + threadIdx.x / TILE_WIDTH; top < shown.end;
         top += ROWS_AT_ONCE * ROW_STEP) {
        uint32_t pixels[ROWS_AT_ONCE][CHANNELS];
#pragma unroll
        for (int i = 0; i < ROWS_AT_ONCE; i++)
            make(rows[min(top + i * ROW_STEP, shown.end - 1) - shown.begin], pixels[i]);
#pragma unroll
        for (int i = 0; i < ROWS_AT_ONCE; i++)
#pragma unroll
            for (int c = 0; c < CHANNELS; c++)
                if (top + i * ROW_STEP < shown.end)
                    tile.pixel(x, top + i * ROW_STEP)[tile.channel_offset(c)] =
                        uint8_t(pixels[i][c]);
    }
}

template <class Reader>
__global__
__launch_bounds__(THREADS, 3) void resize_by_pixels(const __grid_constant__ wpx_resample_job job) {
    constexpr int CHANNELS = Reader::CHANNELS;
    __shared__ uint4 memory[WPX_TILE_BYTES(CHANNELS, TILE_WIDTH, TILE_HEIGHT) / CHUNK];
    __shared__ TwoTaps rows[TILE_HEIGHT];
    await_earlier_work();
    const wpx_placed_source &placed = placed_source(job);
    Tile<CHANNELS> tile(job, placed.geometry, TILE_WIDTH, TILE_HEIGHT,
                        reinterpret_cast<uint8_t *>(memory));
    tile.prepare();
    if (tile.has_picture()) {
        int x = tile.shown[WPX_X].begin + threadIdx.x % TILE_WIDTH;
        int y = tile.shown[WPX_Y].begin + threadIdx.x;
        TwoTaps across =
            find_two_taps(job.how, placed.geometry, WPX_X, min(x, tile.shown[WPX_X].end - 1));
        uint32_t second_weights = across.weights[1];
        if (y < tile.shown[WPX_Y].end) {
            rows[threadIdx.x] = find_two_taps(job.how, placed.geometry, WPX_Y, y);
            second_weights |= rows[threadIdx.x].weights[1];
        }
        // An odd whole ratio also lands on pixels.
        bool blends = __syncthreads_or(int(second_weights));
        Reader reader(placed);
        if (x < tile.shown[WPX_X].end && blends)
            make_column(tile, x, rows, [&](TwoTaps down, uint32_t(&pixel)[CHANNELS]) {
                blend(reader, across, down, pixel);
            });
        else if (x < tile.shown[WPX_X].end)
            make_column(tile, x, rows, [&](TwoTaps down, uint32_t(&pixel)[CHANNELS]) {
                reader.read_pixel(across.first, down.first, pixel);
            });
    }
    __syncthreads();
    tile.write();
}

} // namespace
} // namespace wpx

wpx_status wpx_resample_pixel_by_pixel(const char *operation, const wpx_gpu *gpu,
                                       const wpx_resample_job *job, int32_t images) {
    using namespace wpx;
    return with_reader(job, [&](auto tag) {
        return launch(operation, gpu, resize_by_pixels<typename decltype(tag)::Type>,
                      count_tiles(job, TILE_WIDTH, TILE_HEIGHT), THREADS, 0, *job, images);
    });
}
