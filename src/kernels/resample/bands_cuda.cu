// WPX_FIXED_SUM on the integer tensor cores, in one kernel. A block makes a tile of the result.
//
// Each pass multiplies lines of samples by bands of weights, one byte of the weights at a time, and
// stores its results transposed. So both passes are the same code, whichever axis goes first:
//
//     source  [channel][line of the second axis][first axis]     some lines at a time
//     between [channel][result on the first axis][second axis]
//     tile    in the destination's order, where the source was
#include "cuda/mma.cuh"
#include "kernels/resample/readers.cuh"
#include "kernels/resample/tile.cuh"

namespace wpx {
namespace {

constexpr int WARPS = THREADS / WARP;
constexpr int LINES = WPX_BAND_LINES;
constexpr int PATCHES_ACROSS = 8; // of a warp's, which are 4 high

// Lines of samples in shared memory. A lane of a product has rows g and g + 8, so of each 16 lines
// the even ones come first. Its two results are then neighbours.
struct Lines {
    uint8_t *bytes;
    int first; // the source pixel of byte 0, a multiple of four
    int pitch, channel_bytes;

    __device__ uint8_t *line(int index) const {
        return bytes +
               ((index & ~(LINES - 1)) + index % LINES / 2 + index % 2 * (LINES / 2)) * pitch;
    }
};

// Copies the source's pixels within `x` and `y`, which both start at multiples of four.
template <class Reader>
__device__ void load_lines(const Reader &reader, wpx_range x, wpx_range y, bool lines_are_columns,
                           const Lines &lines) {
    constexpr int WIDTH = 4 * PATCHES_ACROSS, HEIGHT = 4 * WARP / PATCHES_ACROSS;
    int lane = threadIdx.x % WARP;
    int across = (x.end - x.begin + WIDTH - 1) / WIDTH * WIDTH;
    for (int left = threadIdx.x / WARP * WIDTH, top = 0;; left += WARPS * WIDTH) {
        for (; left >= across; left -= across)
            top += HEIGHT;
        if (y.begin + top >= y.end)
            return;
        int own_x = left + lane % PATCHES_ACROSS * 4, own_y = top + lane / PATCHES_ACROSS * 4;
        if (x.begin + own_x >= x.end || y.begin + own_y >= y.end)
            continue;
        uint32_t patch[Reader::CHANNELS][4];
        reader.read_patch(x.begin + own_x, y.begin + own_y, patch);
        uint8_t *to = lines_are_columns ? lines.line(own_x) + own_y : lines.line(own_y) + own_x;
#pragma unroll
        for (int c = 0; c < Reader::CHANNELS; c++) {
            if (lines_are_columns)
                transpose_bytes(patch[c]);
#pragma unroll
            for (int i = 0; i < 4; i++)
                *reinterpret_cast<uint32_t *>(to + c * lines.channel_bytes +
                                              (i / 2 + i % 2 * LINES / 2) * lines.pitch) =
                    patch[c][i];
        }
    }
}

// Two results as the bytes of a pair, saturated.
__device__ uint32_t pack_pair(int low, int high) {
    uint32_t pair;
    asm("cvt.pack.sat.u8.s32.b32 %0, %1, %2, 0;" : "=r"(pair) : "r"(high), "r"(low));
    return pair;
}

// Resamples a range of the lines to the pixels `shown`. It calls put(channel, pixel, line, pair)
// with the results of that line and the next, for some pixels and lines beyond those too.
template <int CHANNELS, class Put>
__device__ void run_pass(const wpx_resample_job &job, int which, wpx_range shown,
                         const Lines &lines, wpx_range wanted, Put put) {
    int lane = threadIdx.x % WARP, g = lane / 4, t = lane % 4;
    int first_band = shown.begin / WPX_BAND_PIXELS, first_group = wanted.begin / LINES;
    int bands = (shown.end - 1) / WPX_BAND_PIXELS + 1 - first_band;
    int groups = (wanted.end - 1) / LINES + 1 - first_group;
    // A warp takes a run of the products, so that it mostly keeps to one band.
    int warp = threadIdx.x / WARP;
    int next = bands * groups * warp / WARPS, end = bands * groups * (warp + 1) / WARPS;
    for (int band = next / groups; next < end; band++) {
        const wpx_window window = windows_of(job, which)[first_band + band];
        const uint2 *weights = band_of(job, which, first_band + band) + lane;
        for (; next < min(end, (band + 1) * groups); next++) {
            int top = (first_group + next - band * groups) * LINES;
            const uint8_t *samples =
                lines.bytes + (top + g) * lines.pitch + (window.first - lines.first) + 4 * t;
            int sums[CHANNELS][WPX_BAND_PLANES][4] = {};
#pragma unroll
            for (int c = 0; c < CHANNELS; c++)
                for (int &sum : sums[c][0])
                    sum = 1 << (WPX_FIXED_WEIGHT_BITS - 1);
#pragma unroll 1
            for (int step = 0; step < window.count; step++, samples += WPX_BAND_STEP) {
                uint2 planes[WPX_BAND_PLANES];
#pragma unroll
                for (int i = 0; i < WPX_BAND_PLANES; i++)
                    planes[i] = weights[(step * WPX_BAND_PLANES + i) * WARP];
#pragma unroll
                for (int c = 0; c < CHANNELS; c++) {
                    const auto *even =
                        reinterpret_cast<const uint32_t *>(samples + c * lines.channel_bytes);
                    const auto *odd = reinterpret_cast<const uint32_t *>(
                        samples + c * lines.channel_bytes + LINES / 2 * lines.pitch);
                    uint2 near = {even[0], odd[0]}, far = {even[4], odd[4]};
                    multiply_add(sums[c][0], near, planes[0].x, far, planes[0].y);
                    multiply_add(sums[c][1], near, planes[1].x, far, planes[1].y);
                    multiply_add<int8_t>(sums[c][2], near, planes[2].x, far, planes[2].y);
                }
            }
#pragma unroll
            for (int c = 0; c < CHANNELS; c++) {
                auto result = [&](int i) {
                    return int((unsigned(sums[c][2][i]) * 256 + sums[c][1][i]) * 256 +
                               sums[c][0][i]) >>
                           WPX_FIXED_WEIGHT_BITS;
                };
#pragma unroll
                for (int i = 0; i < 2; i++)
                    put(c, (first_band + band) * WPX_BAND_PIXELS + 2 * t + i, top + 2 * g,
                        pack_pair(result(i), result(i + 2)));
            }
        }
    }
}

template <class Reader>
__device__ void make_picture(const wpx_resample_job &job, const wpx_placed_source &placed,
                             const Tile<Reader::CHANNELS> &tile, uint8_t *memory) {
    constexpr int CHANNELS = Reader::CHANNELS;
    bool y_goes_first = placed.geometry.y_goes_first;
    int first_axis = y_goes_first ? WPX_Y : WPX_X;
    wpx_range shown[] = {y_goes_first ? tile.shown[WPX_Y] : tile.shown[WPX_X],
                         y_goes_first ? tile.shown[WPX_X] : tile.shown[WPX_Y]};
    // Four lanes find the four edges of the source's part.
    int pass = threadIdx.x / 2 % 2;
    wpx_range own = pass ? shown[1] : shown[0];
    wpx_window window = wpx_find_taps(&job.how, &placed.geometry, first_axis ^ pass,
                                      threadIdx.x % 2 ? own.end - 1 : own.begin)
                            .window;
    int edge = threadIdx.x % 2 ? window.first + window.count : window.first & ~3;
    wpx_range along = {__shfl_sync(ALL_LANES, edge, 0), __shfl_sync(ALL_LANES, edge, 1)};
    wpx_range across = {__shfl_sync(ALL_LANES, edge, 2), __shfl_sync(ALL_LANES, edge, 3)};

    // The source is on its way while the weights are being made.
    Reader(placed).prefetch(y_goes_first ? across : along, y_goes_first ? along : across);
    await_earlier_work();

    Lines source = {memory, along.begin, WPX_BAND_PITCH(along.end - along.begin), 0};
    int most_lines = job.layout.source_shared_bytes / (CHANNELS * LINES * source.pitch) * LINES;
    source.channel_bytes = most_lines * source.pitch;
    Lines between = {memory + job.layout.source_shared_bytes, across.begin,
                     WPX_BAND_PITCH(across.end - across.begin), 0};
    between.channel_bytes = job.layout.tile[first_axis] * between.pitch;
    int origin = tile.first(first_axis);

    for (int line = across.begin; line < across.end; line += most_lines) {
        wpx_range part = {line, min(line + most_lines, across.end)};
        load_lines(Reader(placed), y_goes_first ? part : along, y_goes_first ? along : part,
                   y_goes_first, source);
        __syncthreads();
        run_pass<CHANNELS>(job, first_axis, shown[0], source, {0, part.end - line},
                           [&](int c, int pixel, int index, uint32_t pair) {
                               *reinterpret_cast<uint16_t *>(
                                   between.line(pixel - origin) + c * between.channel_bytes +
                                   (line - across.begin + index)) = uint16_t(pair);
                           });
        __syncthreads();
    }

    tile.prepare();
    uint8_t *corner = tile.pixel(tile.first(WPX_X), tile.first(WPX_Y));
    int line_step = tile.step(first_axis), pixel_step = tile.step(!first_axis),
        first_pixel = tile.first(!first_axis);
    wpx_range lines = {shown[0].begin - origin, shown[0].end - origin};
    run_pass<CHANNELS>(job, !first_axis, shown[1], between, lines,
                       [&](int c, int pixel, int index, uint32_t pair) {
                           uint8_t *to = corner + (pixel - first_pixel) * pixel_step +
                                         index * line_step + tile.channel_offset(c);
#pragma unroll
                           for (int i = 0; i < 2; i++)
                               if (pixel >= shown[1].begin && pixel < shown[1].end &&
                                   index + i >= lines.begin && index + i < lines.end)
                                   to[i * line_step] = uint8_t(pair >> 8 * i);
                       });
}

template <class Reader>
__global__ __launch_bounds__(THREADS,
                             3) void resize_by_bands(const __grid_constant__ wpx_resample_job job) {
    extern __shared__ uint4 memory[];
    auto *bytes = reinterpret_cast<uint8_t *>(memory);
    if (job.list)
        await_earlier_work();
    const wpx_placed_source &placed = placed_source(job);
    Tile<Reader::CHANNELS> tile(job, placed.geometry, job.layout.tile[WPX_X],
                                job.layout.tile[WPX_Y], bytes);
    if (tile.has_picture())
        make_picture<Reader>(job, placed, tile, bytes);
    else
        tile.prepare();
    await_earlier_work();
    __syncthreads();
    tile.write();
}

} // namespace
} // namespace wpx

wpx_status wpx_resample_by_bands(const char *operation, const wpx_gpu *gpu,
                                 const wpx_resample_job *job, int32_t images) {
    using namespace wpx;
    const wpx_resample_layout &layout = job->layout;
    return with_reader(job, [&](auto tag) {
        return launch(operation, gpu, resize_by_bands<typename decltype(tag)::Type>,
                      count_tiles(job, layout.tile[WPX_X], layout.tile[WPX_Y]), THREADS,
                      layout.source_shared_bytes + layout.between_shared_bytes, *job, images);
    });
}
