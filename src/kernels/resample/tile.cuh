// A block's tile of a result from u8. It is gathered in shared memory, in the destination's own
// order, and then leaves in wide stores: as it is, or through a table for each channel.
#pragma once

#include "cuda/strip.cuh"
#include "kernels/resample/job.cuh"

namespace wpx {

template <int CHANNELS>
class Tile {
  public:
    // The pixels of the tile that are not padding, before any flip.
    wpx_range shown[WPX_AXES];

    // `bytes` has WPX_TILE_BYTES.
    __device__ Tile(const wpx_resample_job &job, const wpx_geometry &geometry, int most_width,
                    int most_height, uint8_t *bytes)
        : job(job), bytes(bytes), flips(geometry.flips), weighs(geometry.weighs_by_alpha) {
        unsigned across = unsigned(job.layout.size[WPX_X] + most_width - 1) / most_width;
        x = int(blockIdx.x % across) * most_width;
        y = int(blockIdx.x / across) * most_height;
        width = min(most_width, job.layout.size[WPX_X] - x);
        height = min(most_height, job.layout.size[WPX_Y] - y);
        shown[WPX_X] = wpx_shown_among(&geometry.axes[WPX_X], x, width);
        shown[WPX_Y] = wpx_shown_among(&geometry.axes[WPX_Y], y, height);
        pitch = WPX_BAND_PITCH(most_width * pixel_step());
        tables = reinterpret_cast<uint32_t *>(bytes +
                                              CHANNELS * most_height * WPX_BAND_PITCH(most_width));
    }

    __device__ int first(int which) const {
        return which == WPX_X ? x : y;
    }
    __device__ bool has_picture() const {
        return shown[WPX_X].begin < shown[WPX_X].end && shown[WPX_Y].begin < shown[WPX_Y].end;
    }

    // From a pixel to the next along an axis, and from a pixel's first byte to that of a channel.
    __device__ int step(int which) const {
        return which == WPX_Y ? pitch : flips ? -pixel_step() : pixel_step();
    }
    __device__ int channel_offset(int source_channel) const {
        return wpx_moved_channel(&job.how, source_channel) * (is_planar() ? height * pitch : 1);
    }
    __device__ uint8_t *pixel(int at_x, int at_y) const {
        return bytes + (at_y - y) * pitch +
               (flips ? x + width - 1 - at_x : at_x - x) * pixel_step();
    }

    // A barrier must come between this and `write`, as between the picture's pixels and that.
    __device__ void prepare() const {
        if (looks_up())
            make_tables();
        bool is_full = shown[WPX_X].end - shown[WPX_X].begin == width &&
                       shown[WPX_Y].end - shown[WPX_Y].begin == height;
        if (!is_full) {
            fill_with_padding();
            __syncthreads();
        }
    }

    __device__ void write() const {
        if (CHANNELS % 2 == 0 && weighs) {
            divide_by_alpha();
            __syncthreads();
        }
        if (!looks_up())
            copy_rows();
        else if (job.dst.first.type == WPX_TYPE_F32)
            look_rows_up<uint32_t>();
        else
            look_rows_up<uint16_t>();
    }

  private:
    const wpx_resample_job &job;
    uint8_t *bytes;
    uint32_t *tables;
    bool flips, weighs;
    int x, y, width, height, pitch;

    __device__ bool is_planar() const {
        return CHANNELS > 1 && job.dst.plane_stride;
    }
    __device__ int pixel_step() const {
        return is_planar() ? 1 : CHANNELS;
    }
    __device__ bool looks_up() const {
        return job.dst.first.type != WPX_TYPE_U8;
    }

    __device__ void make_tables() const {
        static_assert(THREADS == 256);
#pragma unroll
        for (int c = 0; c < CHANNELS; c++) {
            float value = wpx_normalise(&job.how, c, float(threadIdx.x));
            wpx_type type = job.dst.first.type;
            tables[c * 256 + threadIdx.x] = type == WPX_TYPE_F16    ? wpx_to_f16(value)
                                            : type == WPX_TYPE_BF16 ? wpx_to_bf16(value)
                                                                    : wpx_float_bits(value);
        }
    }

    // Calls use(plane, row, part) for `parts` parts of each row. Neighbouring threads share a row.
    template <class Use>
    __device__ void for_each_part(int parts, Use use) const {
        int bits = min(32 - __clz(parts - 1), 5);
        for (int plane = 0; plane < (is_planar() ? CHANNELS : 1); plane++)
            for (int row = threadIdx.x >> bits; row < height; row += THREADS >> bits)
                for (int part = threadIdx.x & ((1 << bits) - 1); part < parts; part += WARP)
                    use(plane, row, part);
    }

    __device__ int row_samples() const {
        return width * pixel_step();
    }
    __device__ uint8_t *own_row(int plane, int row) const {
        return bytes + (plane * height + row) * pitch;
    }
    __device__ int channel_of(int plane, int sample) const {
        return is_planar() ? plane : unsigned(sample) % CHANNELS;
    }
    __device__ uint8_t *first_in_destination() const {
        return wpx_sample_at(&job.dst, flips ? job.layout.size[WPX_X] - x - width : x, y, 0);
    }

    __device__ void fill_with_padding() const {
        uint32_t pad = 0;
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            pad |= uint32_t(job.how.pad[c]) << 8 * wpx_moved_channel(&job.how, c);
        for_each_part((row_samples() + 3) / 4, [&](int plane, int row, int part) {
            uint32_t order = 0;
#pragma unroll
            for (int i = 0; i < 4; i++)
                order |= channel_of(plane, 4 * part + i) << 4 * i;
            reinterpret_cast<uint32_t *>(own_row(plane, row))[part] = __byte_perm(pad, 0, order);
        });
    }

    __device__ void divide_by_alpha() const {
        for (int at_y = shown[WPX_Y].begin + threadIdx.x / WARP; at_y < shown[WPX_Y].end;
             at_y += THREADS / WARP) {
            for (int at_x = shown[WPX_X].begin + threadIdx.x % WARP; at_x < shown[WPX_X].end;
                 at_x += WARP) {
                uint8_t *own = pixel(at_x, at_y);
                uint32_t alpha = own[channel_offset(CHANNELS - 1)];
#pragma unroll
                for (int c = 0; c < CHANNELS - 1; c++)
                    own[channel_offset(c)] = uint8_t(wpx_over_alpha(own[channel_offset(c)], alpha));
            }
        }
    }

    // In chunks that are aligned in the destination.
    __device__ void copy_rows() const {
        uint8_t *first = first_in_destination();
        int samples = row_samples();
        bool is_aligned =
            (reinterpret_cast<uintptr_t>(first) | job.dst.first.pitch | job.dst.plane_stride) %
                CHUNK ==
            0;
        for_each_part(
            (samples + CHUNK - 1) / CHUNK + !is_aligned, [&](int plane, int row, int part) {
                uint8_t *to = first + plane * job.dst.plane_stride + row * job.dst.first.pitch;
                const uint8_t *from = own_row(plane, row);
                int at = part * CHUNK - misalignment(to);
                if (at < 0 || at + CHUNK > samples) {
                    for (int i = max(at, 0); i < min(at + CHUNK, samples); i++)
                        to[i] = from[i];
                } else {
                    *reinterpret_cast<uint4 *>(to + at) =
                        is_aligned ? *reinterpret_cast<const uint4 *>(from + at)
                                   : read_unaligned(from + at, at);
                }
            });
    }

    template <class Bits>
    __device__ void look_rows_up() const {
        struct alignas(4 * sizeof(Bits)) Four {
            Bits bits[4];
        };
        uint8_t *first = first_in_destination();
        int samples = row_samples();
        for_each_part((samples + 3) / 4, [&](int plane, int row, int part) {
            uint8_t *to = first + plane * job.dst.plane_stride + row * job.dst.first.pitch +
                          part * sizeof(Four);
            uint32_t word = reinterpret_cast<const uint32_t *>(own_row(plane, row))[part];
            Four four;
#pragma unroll
            for (int i = 0; i < 4; i++)
                four.bits[i] =
                    Bits(tables[channel_of(plane, 4 * part + i) * 256 + (word >> 8 * i & 255)]);
            auto address = reinterpret_cast<uintptr_t>(to);
            if (4 * part + 4 <= samples && address % sizeof(Four) == 0) {
                *reinterpret_cast<Four *>(to) = four;
                return;
            }
#pragma unroll
            for (int i = 0; i < 4; i++) {
                if (4 * part + i >= samples)
                    break;
                if (address % sizeof(Bits) == 0)
                    reinterpret_cast<Bits *>(to)[i] = four.bits[i];
                else
                    memcpy(to + i * sizeof(Bits), &four.bits[i], sizeof(Bits));
            }
        });
    }
};

inline int64_t count_tiles(const wpx_resample_job *job, int width, int height) {
    return wpx_divide_up(job->layout.size[WPX_X], width) *
           wpx_divide_up(job->layout.size[WPX_Y], height);
}

} // namespace wpx
