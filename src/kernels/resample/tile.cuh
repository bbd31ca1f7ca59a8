// A block's tile of a result from u8. It is gathered in shared memory, in the destination's own
// order, and then leaves in wide stores: as it is, or through a table for each channel.
//
// Its places are those of the destination, after any flip. A row holds its planes side by side.
#pragma once

#include "cuda/span.cuh"
#include "kernels/resample/bytes.cuh"
#include "kernels/resample/job.cuh"

namespace wpx {

struct TilePlace {
    int x, y;
    wpx_range shown[WPX_AXES]; // the pixels that are not padding
    bool weighs_by_alpha;

    static __device__ TilePlace of_block(const wpx_resample_job &job,
                                         const wpx_geometry &geometry) {
        const wpx_resample_layout &layout = job.layout;
        int x = int(blockIdx.x % layout.tiles_across) * layout.tile[WPX_X];
        int y = int(blockIdx.x / layout.tiles_across) * layout.tile[WPX_Y];
        return {x,
                y,
                {shown_in_result(geometry, WPX_X, x, layout.tile[WPX_X]),
                 shown_in_result(geometry, WPX_Y, y, layout.tile[WPX_Y])},
                geometry.weighs_by_alpha};
    }

    __device__ bool has_picture() const {
        return shown[WPX_X].begin < shown[WPX_X].end && shown[WPX_Y].begin < shown[WPX_Y].end;
    }
};

// Pixels are counted from the tile's corner, and channels as the source's are. Any pixel that is
// padding, or beyond the result, may be given any value.
template <int CHANNELS>
struct TileSamples {
    uint32_t start; // in shared memory
    int pitch, pixel_step, channel_step;
    bool swaps;

    __device__ uint32_t address(int column, int row, int channel) const {
        return start + row * pitch + column * pixel_step +
               (CHANNELS > 2 && swaps && channel % 2 == 0 ? 2 - channel : channel) * channel_step;
    }

    // Four pixels from a multiple of four on, as a word for each channel.
    __device__ void put_row(int column, int row, uint32_t (&words)[CHANNELS]) const {
        if constexpr (CHANNELS > 2) {
            uint32_t red = words[0];
            words[0] = swaps ? words[2] : red;
            words[2] = swaps ? red : words[2];
        }
        uint32_t first = start + row * pitch + column * pixel_step;
        if (pixel_step > 1)
            interleave(words);
#pragma unroll
        for (int i = 0; i < CHANNELS; i++)
            store_shared(first + i * max(channel_step, 4), words[i]);
    }

    __device__ void put_column(int column, int row, const uint32_t (&words)[CHANNELS]) const {
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
#pragma unroll
            for (int i = 0; i < 4; i++)
                store_shared(address(column, row + i, c), uint8_t(words[c] >> 8 * i));
    }
};

template <int CHANNELS>
class Tile {
  public:
    // It lies at the start of the layout's shared memory, and its tables follow that.
    __device__ Tile(const wpx_resample_job &job, const TilePlace &place, uint4 *memory)
        : job(job), place(place), bytes(reinterpret_cast<uint8_t *>(memory)) {}

    __device__ TileSamples<CHANNELS> samples() const {
        return {shared_address(bytes), pitch(), job.dst.first.channels,
                is_planar() ? plane_bytes() : 1, job.how.swaps_red_and_blue};
    }

    // Every thread calls this, once it has made its part of the picture.
    __device__ void write() const {
        if (job.layout.look_up_bytes)
            make_tables();
        __syncthreads();
        if (CHANNELS % 2 == 0 && place.weighs_by_alpha) {
            divide_by_alpha();
            __syncthreads();
        }
        if (place.shown[WPX_X].end - place.shown[WPX_X].begin != width() ||
            place.shown[WPX_Y].end - place.shown[WPX_Y].begin != height()) {
            add_padding();
            __syncthreads();
        }
        if (!job.layout.look_up_bytes)
            copy_rows();
        else if (job.dst.first.type == WPX_TYPE_F32)
            look_rows_up<uint32_t>();
        else
            look_rows_up<uint16_t>();
    }

  private:
    const wpx_resample_job &job;
    const TilePlace &place;
    uint8_t *bytes;

    __device__ uint32_t *table(int channel) const {
        return reinterpret_cast<uint32_t *>(bytes + job.layout.shared_bytes +
                                            channel * WPX_LOOK_UP_BYTES);
    }
    __device__ int pitch() const {
        return WPX_TILE_PITCH(CHANNELS, job.layout.tile[WPX_X]);
    }
    __device__ int width() const {
        return min(job.layout.tile[WPX_X], job.layout.size[WPX_X] - place.x);
    }
    __device__ int height() const {
        return min(job.layout.tile[WPX_Y], job.layout.size[WPX_Y] - place.y);
    }
    __device__ int plane_bytes() const {
        return WPX_WHOLE_GROUPS(job.layout.tile[WPX_X]);
    }
    __device__ bool is_planar() const {
        return CHANNELS > 1 && job.dst.plane_stride;
    }
    __device__ int row_samples() const {
        return width() * job.dst.first.channels;
    }

    // A thread keeps to one part of one plane, in every few rows.
    struct Part {
        int plane, sample;
        int row, row_step; // a spare thread's row is beyond the tile
        uint8_t *own;
    };
    __device__ Part find_part(int parts_in_plane, int part_samples) const {
        int parts = is_planar() ? CHANNELS * parts_in_plane : parts_in_plane;
        int row = small_quotient(threadIdx.x, parts), row_step = small_quotient(THREADS, parts);
        int index = threadIdx.x - row * parts, plane = small_quotient(index, parts_in_plane);
        int sample = (index - plane * parts_in_plane) * part_samples;
        return {plane, sample, row < row_step ? row : height(), row_step,
                bytes + row * pitch() + plane * plane_bytes() + sample};
    }
    __device__ Part find_word() const {
        return find_part((row_samples() + 3) / 4, 4);
    }
    __device__ int channel_of(const Part &part, int i) const {
        return is_planar() ? part.plane : unsigned(part.sample + i) % CHANNELS;
    }

    // Calls use(own, to) for each of the part's rows, with its place in the destination.
    template <class Use>
    __device__ void for_each_row(Part part, int sample_bytes, Use use) const {
        const wpx_frame &dst = job.dst.first;
        uint8_t *to = wpx_row(&dst, place.y + part.row) + part.plane * job.dst.plane_stride +
                      (int64_t(place.x) * dst.channels + part.sample) * sample_bytes;
        int own_step = part.row_step * pitch();
        int64_t step = part.row_step * dst.pitch;
#pragma unroll 2
        for (int rows = height(); part.row < rows; part.row += part.row_step) {
            __builtin_assume(__isGlobal(to));
            use(part.own, to);
            part.own += own_step;
            to += step;
        }
    }

    __device__ bool rows_are_aligned(int sample_bytes, int alignment) const {
        const wpx_frame &dst = job.dst.first;
        return (wpx_row_address_bits(&dst) | job.dst.plane_stride |
                place.x * dst.channels * sample_bytes) %
                   alignment ==
               0;
    }

    __device__ void make_tables() const {
        static_assert(THREADS == 256);
#pragma unroll 1
        for (int c = 0; c < CHANNELS; c++) {
            float value = wpx_normalise(&job.how, c, float(threadIdx.x));
            wpx_type type = job.dst.first.type;
            table(c)[threadIdx.x] = type == WPX_TYPE_F16    ? wpx_to_f16(value)
                                    : type == WPX_TYPE_BF16 ? wpx_to_bf16(value)
                                                            : wpx_float_bits(value);
        }
    }

    __device__ void divide_by_alpha() const {
        TileSamples<CHANNELS> own = samples();
        for (int row = threadIdx.x / WARP; row < height(); row += THREADS / WARP) {
            for (int column = threadIdx.x % WARP; column < width(); column += WARP) {
                uint32_t alpha = shared_value<uint8_t>(own.address(column, row, CHANNELS - 1));
#pragma unroll
                for (int c = 0; c < CHANNELS - 1 && alpha != UINT8_MAX; c++) {
                    uint32_t at = own.address(column, row, c);
                    store_shared(at, uint8_t(wpx_over_alpha(shared_value<uint8_t>(at), alpha)));
                }
            }
        }
    }

    __device__ void add_padding() const {
        Part part = find_word();
        uint32_t pad = 0, mask = 0;
#pragma unroll
        for (int i = 0; i < 4; i++) {
            int column =
                place.x + (is_planar() ? part.sample + i : unsigned(part.sample + i) / CHANNELS);
            pad |= uint32_t(job.how.pad[wpx_moved_channel(&job.how, channel_of(part, i))]) << 8 * i;
            mask |= column >= place.shown[WPX_X].begin && column < place.shown[WPX_X].end
                        ? 255u << 8 * i
                        : 0;
        }
        for (int row = place.y + part.row; row < place.y + height(); row += part.row_step) {
            auto *word = reinterpret_cast<uint32_t *>(part.own);
            bool is_shown = row >= place.shown[WPX_Y].begin && row < place.shown[WPX_Y].end;
            *word = is_shown ? (*word & mask) | (pad & ~mask) : pad;
            part.own += part.row_step * pitch();
        }
    }

    // In chunks that are aligned in the destination.
    __device__ void copy_rows() const {
        int samples = row_samples();
        bool is_aligned = rows_are_aligned(1, CHUNK);
        Part part = find_part((samples + CHUNK - 1) / CHUNK + !is_aligned, CHUNK);
        if (is_aligned && part.sample + CHUNK <= samples) {
            for_each_row(part, 1, [](const uint8_t *own, uint8_t *to) {
                *reinterpret_cast<uint4 *>(to) = *reinterpret_cast<const uint4 *>(own);
            });
            return;
        }
        for_each_row(part, 1, [&](const uint8_t *own, uint8_t *to) {
            int back = misalignment(to), at = part.sample - back;
            if (at >= 0 && at + CHUNK <= samples) {
                *reinterpret_cast<uint4 *>(to - back) = read_unaligned(own - back, at);
                return;
            }
#pragma unroll
            for (int i = 0; i < CHUNK; i++)
                if (unsigned(at + i) < unsigned(samples))
                    to[i - back] = own[i - back];
        });
    }

    template <class Bits>
    __device__ void look_rows_up() const {
        struct alignas(4 * sizeof(Bits)) Four {
            Bits bits[4];
        };
        Part part = find_word();
        uint32_t firsts[4];
#pragma unroll
        for (int i = 0; i < 4; i++)
            firsts[i] = shared_address(table(channel_of(part, i)));
        auto look_up = [&](const uint8_t *own) {
            uint32_t word = *reinterpret_cast<const uint32_t *>(own);
            Four four;
#pragma unroll
            for (int i = 0; i < 4; i++)
                four.bits[i] = shared_value<Bits>(__dp4a(word, 4u << 8 * i, firsts[i]));
            return four;
        };
        int count = row_samples() - part.sample;
        if (count >= 4 && rows_are_aligned(sizeof(Bits), sizeof(Four))) {
            for_each_row(part, sizeof(Bits), [&](const uint8_t *own, uint8_t *to) {
                *reinterpret_cast<Four *>(to) = look_up(own);
            });
            return;
        }
        bool is_aligned = rows_are_aligned(sizeof(Bits), sizeof(Bits));
        for_each_row(part, sizeof(Bits), [&](const uint8_t *own, uint8_t *to) {
            Four four = look_up(own);
#pragma unroll
            for (int i = 0; i < 4; i++) {
                if (i < count && is_aligned)
                    reinterpret_cast<Bits *>(to)[i] = four.bits[i];
                else if (i < count)
                    memcpy(to + i * sizeof(Bits), &four.bits[i], sizeof(Bits));
            }
        });
    }
};

// One block for each tile. The kernel has `own_bytes` of shared memory before the layout's.
template <class Kernel>
wpx_status launch_tiles(const char *operation, const wpx_gpu *gpu, Kernel kernel, int own_bytes,
                        const wpx_resample_job *job, int32_t images) {
    const wpx_resample_layout &layout = job->layout;
    return launch(operation, gpu, kernel,
                  layout.tiles_across * wpx_divide_up(layout.size[WPX_Y], layout.tile[WPX_Y]),
                  THREADS, own_bytes + layout.shared_bytes + layout.look_up_bytes, *job, images);
}

} // namespace wpx
