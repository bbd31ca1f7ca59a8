// The nearest pixel, and OpenCV's linear arithmetic. These read so few pixels that each thread
// fetches its own, and need no tables. A thread has one column of its block's tile.
#include "kernels/resample/readers.cuh"
#include "kernels/resample/tile.cuh"

namespace wpx {
namespace {

constexpr int WIDTH = WPX_WIDEST_TILE;
constexpr int ROW_STEP = THREADS / WIDTH;

struct alignas(16) TwoTaps {
    int first, last;
    uint32_t weights[2];
};

constexpr int TAPS_BYTES = THREADS * sizeof(TwoTaps);

__device__ TwoTaps find_two_taps(const wpx_resizing &how, const wpx_geometry &geometry, int which,
                                 int pixel) {
    wpx_tap_run run = wpx_find_taps(&how, &geometry, which, unflipped(geometry, which, pixel));
    auto weight = [](float share) {
        return uint32_t(wpx_store_weight(WPX_LINEAR_SUM, share, 0).fixed);
    };
    return {run.window.first,
            run.window.first + run.window.count - 1,
            {weight(1 - float(run.place)), weight(float(run.place))}};
}

// The taps are by row, and then by column.
template <int CHANNELS>
__device__ void blend(const uint32_t (&taps)[2][2][CHANNELS], TwoTaps across, TwoTaps down,
                      uint32_t (&pixel)[CHANNELS]) {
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
template <int ROWS_AT_ONCE, int CHANNELS, class Make>
__device__ void make_column(const TilePlace &place, const TileSamples<CHANNELS> &samples,
                            const TwoTaps *rows, Make make) {
    static_assert(WPX_BAND_PIXELS % (ROWS_AT_ONCE * ROW_STEP) == 0, "as a tile's height is");
    constexpr int PITCH = WPX_TILE_PITCH(CHANNELS, WIDTH);
    int first = ((place.shown[WPX_Y].begin - place.y) & -WPX_BAND_PIXELS) + threadIdx.x / WIDTH;
    uint32_t column[CHANNELS];
#pragma unroll
    for (int c = 0; c < CHANNELS; c++)
        column[c] = samples.address(threadIdx.x % WIDTH, 0, c);
#pragma unroll 1
    for (int top = first; top < place.shown[WPX_Y].end - place.y; top += ROWS_AT_ONCE * ROW_STEP) {
        uint32_t pixels[ROWS_AT_ONCE][CHANNELS];
#pragma unroll
        for (int i = 0; i < ROWS_AT_ONCE; i++)
            make(rows[top + i * ROW_STEP], pixels[i]);
#pragma unroll
        for (int i = 0; i < ROWS_AT_ONCE; i++)
#pragma unroll
            for (int c = 0; c < CHANNELS; c++)
                store_shared(column[c] + (top + i * ROW_STEP) * PITCH, uint8_t(pixels[i][c]));
    }
}

template <class Sources>
__device__ void make_picture(const wpx_resample_job &job, const wpx_placed_source &placed,
                             const TilePlace &place, const TileSamples<Sources::CHANNELS> &samples,
                             TwoTaps *taps) {
    constexpr int CHANNELS = Sources::CHANNELS;
    // The columns come first, and then the rows. Padding gets the taps of the picture's edge.
    bool is_row = threadIdx.x >= WIDTH, has_second = false;
    if (threadIdx.x < WIDTH + job.layout.tile[WPX_Y]) {
        wpx_range shown = is_row ? place.shown[WPX_Y] : place.shown[WPX_X];
        int pixel = int(threadIdx.x) + (is_row ? place.y - WIDTH : place.x);
        taps[threadIdx.x] = find_two_taps(job.how, placed.geometry, is_row ? WPX_Y : WPX_X,
                                          min(max(pixel, shown.begin), shown.end - 1));
        has_second = taps[threadIdx.x].weights[1];
    }
    // An odd whole ratio also lands on pixels.
    bool blends = __syncthreads_or(has_second);
    if (place.x + int(threadIdx.x % WIDTH) >= place.shown[WPX_X].end)
        return;
    TwoTaps across = taps[threadIdx.x % WIDTH];
    Sources::read(placed, [&](const auto &reader) {
        auto left = reader.column(across.first), right = reader.column(across.last);
        if (!blends) {
            make_column<4>(place, samples, taps + WIDTH,
                           [&](TwoTaps down, uint32_t(&pixel)[CHANNELS]) {
                               reader.read_pixel(left, down.first, pixel);
                           });
            return;
        }
        make_column<2>(place, samples, taps + WIDTH, [&](TwoTaps down, uint32_t(&pixel)[CHANNELS]) {
            uint32_t read[2][2][CHANNELS];
            reader.read_pixel(left, down.first, read[0][0]);
            reader.read_pixel(right, down.first, read[0][1]);
            reader.read_pixel(left, down.last, read[1][0]);
            reader.read_pixel(right, down.last, read[1][1]);
            blend(read, across, down, pixel);
        });
    });
}

template <class Sources>
__global__ __launch_bounds__(THREADS, WPX_RESIDENT_PIXEL_TILES) void resize_by_pixels(
    const __grid_constant__ wpx_resample_job job) {
    extern __shared__ uint4 shared[];
    auto *taps = reinterpret_cast<TwoTaps *>(shared);
    uint4 *memory = shared + TAPS_BYTES / CHUNK;
    await_earlier_work();
    const wpx_placed_source &placed = placed_source(job);
    TilePlace place = TilePlace::of_block(job, placed.geometry);
    Tile<Sources::CHANNELS> tile(job, place, memory);
    if (place.has_picture())
        make_picture<Sources>(job, placed, place, tile.samples(), taps);
    tile.write();
}

} // namespace
} // namespace wpx

wpx_status wpx_resample_pixel_by_pixel(const char *operation, const wpx_gpu *gpu,
                                       const wpx_resample_job *job, int32_t images) {
    using namespace wpx;
    return with_sources(job, [&](auto sources) {
        return launch_tiles(operation, gpu, resize_by_pixels<decltype(sources)>, TAPS_BYTES, job,
                            images);
    });
}
