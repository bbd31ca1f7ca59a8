// Read a source of u8 for the fast kernels: one pixel, or a patch of 4x4 with a word for each row
// of each channel. A patch's first pixel is in the source, and any that are not have no stated
// value.
#pragma once

#include "kernels/resample/job.cuh"

namespace wpx {

// Exchanges the bytes of four words with their places.
__device__ inline void transpose_bytes(uint32_t (&words)[4]) {
    uint32_t left[] = {__byte_perm(words[0], words[1], 0x5140),
                       __byte_perm(words[2], words[3], 0x5140)};
    uint32_t right[] = {__byte_perm(words[0], words[1], 0x7362),
                        __byte_perm(words[2], words[3], 0x7362)};
    words[0] = __byte_perm(left[0], left[1], 0x5410);
    words[1] = __byte_perm(left[0], left[1], 0x7632);
    words[2] = __byte_perm(right[0], right[1], 0x5410);
    words[3] = __byte_perm(right[0], right[1], 0x7632);
}

template <int CHANNELS, class Reader>
__device__ void read_patch_by_pixels(const Reader &reader, int x, int y,
                                     uint32_t (&patch)[CHANNELS][4]) {
#pragma unroll
    for (int row = 0; row < 4; row++) {
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            patch[c][row] = 0;
#pragma unroll 1
        for (int i = 0; i < 4; i++) {
            uint32_t pixel[CHANNELS];
            reader.read_pixel(min(x + i, reader.width - 1), min(y + row, reader.height - 1), pixel);
#pragma unroll
            for (int c = 0; c < CHANNELS; c++)
                patch[c][row] |= pixel[c] << 8 * i;
        }
    }
}

// Asks for some bytes of each row to be brought to the L2, which is harmless at any time.
__device__ inline void prefetch_rows(const uint8_t *first_row, int64_t pitch, wpx_range rows,
                                     wpx_range bytes) {
    constexpr int LINE = 128, TEAM = 4;
    for (int y = rows.begin + threadIdx.x / TEAM; y < rows.end; y += THREADS / TEAM)
        for (int x = bytes.begin + threadIdx.x % TEAM * LINE; x < bytes.end + LINE - 1;
             x += TEAM * LINE)
            asm volatile(
                "prefetch.global.L2 [%0];" ::"l"(first_row + y * pitch + min(x, bytes.end - 1)));
}

template <int COUNT>
class PictureReader {
  public:
    static constexpr int CHANNELS = COUNT;
    int width, height;

    __device__ explicit PictureReader(const wpx_placed_source &placed)
        : width(placed.source.planes.first.width), height(placed.source.planes.first.height),
          data(wpx_row(&placed.source.planes.first, 0)), pitch(placed.source.planes.first.pitch),
          plane_stride(CHANNELS > 1 ? placed.source.planes.plane_stride : 0),
          weighs(CHANNELS % 2 == 0 && placed.geometry.weighs_by_alpha) {}

    __device__ void read_pixel(int x, int y, uint32_t (&pixel)[CHANNELS]) const {
        const uint8_t *row = data + y * pitch;
#pragma unroll
        for (int c = 0; c < CHANNELS; c++)
            pixel[c] = __ldg(plane_stride ? row + c * plane_stride + x : row + x * CHANNELS + c);
        if (weighs) {
#pragma unroll
            for (int c = 0; c < CHANNELS - 1; c++)
                pixel[c] = wpx_times_alpha(pixel[c], pixel[CHANNELS - 1]);
        }
    }

    __device__ void prefetch(wpx_range x, wpx_range y) const {
        int step = plane_stride ? 1 : CHANNELS;
        for (int c = 0; c < CHANNELS; c += step)
            prefetch_rows(data + c * plane_stride, pitch, y, {x.begin * step, x.end * step});
    }

    // Aligned words may take in bytes between the rows, but none before the first or after the
    // last.
    __device__ void read_patch(int x, int y, uint32_t (&patch)[CHANNELS][4]) const {
        int step = plane_stride ? 1 : CHANNELS;
        int rows = min(height - y, 4);
        int64_t first = y * pitch + x * step;
        int64_t after_last = (height - y - rows) * pitch + (width - x - 4) * step;
        if (first < 3 || after_last < 3) {
            read_patch_by_pixels(*this, x, y, patch);
            return;
        }
        if (plane_stride)
            read_planes(data + first, rows, patch);
        else
            read_interleaved(data + first, rows, patch);
        if (weighs)
            weigh(patch);
    }

  private:
    const uint8_t *data;
    int64_t pitch, plane_stride;
    bool weighs;

    template <int WORDS>
    static __device__ void read_words(const uint8_t *bytes, uint32_t (&words)[WORDS]) {
        unsigned shift = reinterpret_cast<uintptr_t>(bytes) % 4;
        const auto *aligned = reinterpret_cast<const uint32_t *>(bytes - shift);
        uint32_t loaded[WORDS + 1];
#pragma unroll
        for (int i = 0; i <= WORDS; i++)
            loaded[i] = i < WORDS || shift ? __ldg(aligned + i) : 0;
#pragma unroll
        for (int i = 0; i < WORDS; i++)
            words[i] = __funnelshift_r(loaded[i], loaded[i + 1], 8 * shift);
    }

    __device__ void read_planes(const uint8_t *first, int rows,
                                uint32_t (&patch)[CHANNELS][4]) const {
#pragma unroll
        for (int row = 0; row < 4; row++) {
#pragma unroll
            for (int c = 0; c < CHANNELS; c++) {
                uint32_t word[1];
                read_words(first + c * plane_stride, word);
                patch[c][row] = word[0];
            }
            first += row + 1 < rows ? pitch : 0;
        }
    }

    __device__ void read_interleaved(const uint8_t *first, int rows,
                                     uint32_t (&patch)[CHANNELS][4]) const {
#pragma unroll
        for (int row = 0; row < 4; row++) {
            uint32_t words[CHANNELS];
            read_words(first, words);
            first += row + 1 < rows ? pitch : 0;
            if constexpr (CHANNELS == 2) {
                patch[0][row] = __byte_perm(words[0], words[1], 0x6420);
                patch[1][row] = __byte_perm(words[0], words[1], 0x7531);
            } else if constexpr (CHANNELS == 3) {
                uint32_t reds_and_greens = __byte_perm(words[0], words[1], 0x4130);
                uint32_t greens_and_blues = __byte_perm(words[1], words[2], 0x7463);
                patch[0][row] =
                    __byte_perm(reds_and_greens, __byte_perm(words[1], words[2], 0x0052), 0x5410);
                patch[1][row] = __byte_perm(reds_and_greens, greens_and_blues, 0x5432);
                patch[2][row] =
                    __byte_perm(__byte_perm(words[0], words[1], 0x0052), greens_and_blues, 0x7610);
            } else {
                if constexpr (CHANNELS == 4)
                    transpose_bytes(words);
#pragma unroll
                for (int c = 0; c < CHANNELS; c++)
                    patch[c][row] = words[c];
            }
        }
    }

    static __device__ void weigh(uint32_t (&patch)[CHANNELS][4]) {
#pragma unroll
        for (int row = 0; row < 4; row++) {
#pragma unroll
            for (int c = 0; c < CHANNELS - 1; c++) {
                uint32_t weighed = 0;
#pragma unroll
                for (int bit = 0; bit < 32; bit += 8)
                    weighed |= wpx_times_alpha(patch[c][row] >> bit & 255,
                                               patch[CHANNELS - 1][row] >> bit & 255)
                               << bit;
                patch[c][row] = weighed;
            }
        }
    }
};

class VideoReader {
  public:
    static constexpr int CHANNELS = 3;
    int width, height;

    __device__ explicit VideoReader(const wpx_placed_source &placed)
        : width(placed.source.video.frame.width), height(placed.source.video.frame.height),
          frame(placed.source.video.frame) {}

    __device__ void read_pixel(int x, int y, uint32_t (&pixel)[CHANNELS]) const {
        wpx_rgb rgb = is_plain() ? wpx_yuv_to_u8(&frame.to_rgb, plain_samples(x, y))
                                 : wpx_yuv_pixel(&frame, 0, x, y);
        pixel[0] = rgb.r;
        pixel[1] = rgb.g;
        pixel[2] = rgb.b;
    }

    __device__ void prefetch(wpx_range x, wpx_range y) const {
        prefetch_rows(frame.y.data, frame.y.pitch, y,
                      {x.begin * frame.luma_step, (x.end - 1) * frame.luma_step + 1});
    }

    __device__ void read_patch(int x, int y, uint32_t (&patch)[CHANNELS][4]) const {
        if (!is_plain()) {
            read_patch_by_pixels(*this, x, y, patch);
            return;
        }
        int columns[] = {x, min(x + 2, width - 2)};
#pragma unroll
        for (int row = 0; row < 4; row++) {
            patch[0][row] = patch[1][row] = patch[2][row] = 0;
#pragma unroll
            for (int i = 0; i < 4; i++) {
                wpx_rgb rgb =
                    wpx_yuv_to_u8(&frame.to_rgb, plain_samples((columns[i / 2] & ~1) | i % 2,
                                                               min(y + row, height - 1)));
                patch[0][row] |= uint32_t(rgb.r) << 8 * i;
                patch[1][row] |= uint32_t(rgb.g) << 8 * i;
                patch[2][row] |= uint32_t(rgb.b) << 8 * i;
            }
        }
    }

  private:
    wpx_yuv_frame frame;

    __device__ bool is_plain() const {
        return frame.sample_bytes == 1 && frame.chroma == WPX_CHROMA_REPEATED;
    }

    __device__ wpx_yuv_samples plain_samples(int x, int y) const {
        int chroma_x = (x >> 1) * frame.chroma_step, chroma_y = y >> frame.row_shift;
        return {__ldg(wpx_yuv_row(&frame.y, 0, y) + x * frame.luma_step),
                __ldg(wpx_yuv_row(&frame.u, 0, chroma_y) + chroma_x),
                __ldg(wpx_yuv_row(&frame.v, 0, chroma_y) + chroma_x)};
    }
};

template <class Reader>
struct ReaderTag {
    using Type = Reader;
};

// Calls use(ReaderTag<Reader>()) for the job's sources.
template <class Use>
wpx_status with_reader(const wpx_resample_job *job, Use use) {
    if (job->reads_yuv)
        return use(ReaderTag<VideoReader>());
    return with_channels(
        job, [&](auto channels) { return use(ReaderTag<PictureReader<channels.value>>()); });
}

} // namespace wpx
