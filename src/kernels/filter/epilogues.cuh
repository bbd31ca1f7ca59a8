// How a tensor kernel's results pass through an epilogue on their way from shared memory.
#pragma once

#include <string.h>

#include "cuda/span.cuh"
#include "kernels/pointwise/epilogue.h"

namespace wpx {

// What a block works on.
struct Share {
    const wpx_frame &src, &dst; // dst is the first plane
    int64_t dst_plane_stride;
    Segment segment;
};

// The part of an epilogue that the kernel does itself, before any look-up.
class ChannelShifts {
  public:
    bool moves = false;

    explicit ChannelShifts(const wpx_epilogue *epilogue) {
        if (!epilogue)
            return;
        moves = epilogue->moves;
        in_threes = epilogue->channels == 3;
        for (int c = 0; c < WPX_MAX_CHANNELS; c++)
            shifts |= uint32_t(uint8_t(epilogue->from[c] - c % epilogue->channels)) << 8 * c;
    }

    // The result in `column` of a row is made from the source's column that far from it.
    __device__ int shift(int column) const {
        return int8_t(shifts >> 8 * phase(column));
    }

  protected:
    bool in_threes = false; // otherwise the channels repeat every four bytes

    __device__ unsigned phase(unsigned column) const {
        return in_threes ? column % 3 : column % 4;
    }

  private:
    uint32_t shifts = 0; // a signed byte for each phase
};

// For a result of the filter's own format, or for no epilogue. An entry of the table is a word,
// with a byte for each phase. A copy for each lane would end bank conflicts, but costs more to
// store.
class ByteEpilogue : public ChannelShifts {
  public:
    static constexpr int TABLE_BYTES = WPX_TABLE_ENTRIES * sizeof(uint32_t);

    // The table has shared memory from `start` on.
    ByteEpilogue(const wpx_epilogue *epilogue, int start)
        : ChannelShifts(epilogue), start(start), looks_up(epilogue && epilogue->looks_up) {
        for (int c = 0; looks_up && c < WPX_MAX_CHANNELS; c++) {
            const uint8_t *table = epilogue->tables + epilogue->table_of[c] * WPX_TABLE_ENTRIES;
            for (int v = 0; v < WPX_TABLE_ENTRIES; v++)
                entries[v] |= uint32_t(table[v]) << 8 * c;
        }
    }

    int shared_bytes() const {
        return looks_up ? TABLE_BYTES : 0;
    }

    __device__ void store_tables(uint4 *memory) const {
        static_assert(STRIP_THREADS == WPX_TABLE_ENTRIES);
        if (looks_up)
            reinterpret_cast<uint32_t *>(memory + start / CHUNK)[threadIdx.x] =
                entries[threadIdx.x];
    }

    // Changes the bytes of a thread whose chunk starts at `column`.
    class LookUp {
      public:
        __device__ LookUp(const ByteEpilogue &of, const uint4 *memory, int column)
            : of(of), memory(shared_address(memory)), column(column) {
#pragma unroll
            for (int i = 0; i < WPX_MAX_CHANNELS; i++)
                firsts[i] = kept(int(first_entry(i)));
        }

        __device__ uint4 operator()(uint4 chunk) const {
            return !of.looks_up ? chunk : of.in_threes ? change<3>(chunk) : change<4>(chunk);
        }

        __device__ uint8_t operator()(uint8_t byte, int offset) const {
            return of.looks_up
                       ? shared_value<uint8_t>(first_entry(offset) + byte * WPX_MAX_CHANNELS)
                       : byte;
        }

      private:
        const ByteEpilogue &of;
        uint32_t memory;
        int column;
        uint32_t firsts[WPX_MAX_CHANNELS];

        // Of the table for the byte at `offset` from its chunk.
        __device__ uint32_t first_entry(int offset) const {
            return memory + of.start + of.phase(column + offset);
        }

        template <int PERIOD>
        __device__ uint4 change(uint4 chunk) const {
            uint32_t words[] = {chunk.x, chunk.y, chunk.z, chunk.w};
#pragma unroll
            for (int w = 0; w < 4; w++) {
                uint32_t found[4];
#pragma unroll
                for (int i = 0; i < 4; i++)
                    found[i] =
                        shared_value<uint8_t>(__dp4a(words[w], uint32_t(WPX_MAX_CHANNELS) << 8 * i,
                                                     firsts[(4 * w + i) % PERIOD]));
                words[w] = pack<1>(found);
            }
            return {words[0], words[1], words[2], words[3]};
        }
    };

    __device__ auto prepare_writing(uint4 *memory, const StripWriter &writer,
                                    const Share &share) const {
        store_tables(memory);
        LookUp change(*this, memory, share.segment.x + writer.chunk_column());
        return [&writer, change](int slot) { writer.write(slot, change); };
    }

  private:
    int start;
    bool looks_up;
    uint32_t entries[WPX_TABLE_ENTRIES] = {};
};

// For a result of another type, or in planes. A thread takes one column of the strip down the rows
// of a step, and a warp's columns are neighbours in the destination.
class ConvertingEpilogue : public ChannelShifts {
  public:
    static constexpr int TABLE_BYTES = WPX_MOST_GPU_TABLE_BYTES;

    ConvertingEpilogue(const wpx_epilogue *epilogue, int start)
        : ChannelShifts(epilogue), start(start),
          planes(epilogue->makes_planes ? epilogue->channels : 1),
          sample_bytes(wpx_sample_bytes(epilogue->type)), table_bytes(epilogue->table_bytes) {
        memcpy(table_of, epilogue->table_of, sizeof table_of);
        memcpy(words, epilogue->tables, table_bytes);
    }

    int shared_bytes() const {
        return table_bytes;
    }

    class Writer {
      public:
        __device__ Writer(const ConvertingEpilogue &of, const uint4 *memory,
                          const StripWriter &slots, const Share &share)
            : of(of), dst(share.dst) {
            const Segment &segment = share.segment;
            // The first STRIP_BYTES % planes of the strip's columns start the longer runs.
            unsigned index = threadIdx.x, run = 0;
            for (unsigned length; index >= (length = (STRIP_BYTES - 1 - run) / of.planes + 1);
                 run++)
                index -= length;
            unsigned in_strip = run + index * of.planes, column = segment.x + in_strip;
            from = shared_address(slots.slot_bytes(0) + in_strip);
            table = shared_address(memory) + of.start +
                    of.table_of[of.phase(column)] * WPX_TABLE_ENTRIES * of.sample_bytes;
            to = wpx_row(&dst, segment.y) + column % of.planes * share.dst_plane_stride +
                 int64_t(column / of.planes) * of.sample_bytes;
            rows_left = int(column) < wpx_row_bytes(&share.src) ? segment.rows : 0;
            is_aligned =
                !((wpx_row_address_bits(&dst) | share.dst_plane_stride) & (of.sample_bytes - 1));
        }

        __device__ void operator()(int slot) {
            uint32_t results = from + slot * StripWriter::SLOT_BYTES;
            __builtin_assume(__isGlobal(to));
            if (!is_aligned || rows_left < STEP_ROWS)
                write_any(results);
            else if (of.sample_bytes == 4)
                write_all<4>(results);
            else if (of.sample_bytes == 2)
                write_all<2>(results);
            else
                write_all<1>(results);
            rows_left -= STEP_ROWS;
        }

      private:
        const ConvertingEpilogue &of;
        const wpx_frame &dst;
        uint32_t from, table; // in shared memory
        uint8_t *to;
        int rows_left;
        bool is_aligned;

        __device__ uint32_t find(uint32_t results, int row, int size) const {
            return table + shared_value<uint8_t>(results + row * StripWriter::PITCH) * size;
        }

        template <int SIZE>
        __device__ void write_all(uint32_t results) {
            int64_t pitch = dst.pitch;
            Unsigned<SIZE> samples[STEP_ROWS];
#pragma unroll
            for (int row = 0; row < STEP_ROWS; row++)
                samples[row] = shared_value<Unsigned<SIZE>>(find(results, row, SIZE));
#pragma unroll
            for (int row = 0; row < STEP_ROWS; row++, to += pitch)
                *reinterpret_cast<Unsigned<SIZE> *>(to) = samples[row];
        }

        __device__ void write_any(uint32_t results) {
#pragma unroll 1
            for (int row = 0; row < min(rows_left, STEP_ROWS); row++, to += dst.pitch) {
                uint32_t entry = find(results, row, of.sample_bytes);
                if (is_aligned && of.sample_bytes == 4)
                    *reinterpret_cast<uint32_t *>(to) = shared_value<uint32_t>(entry);
                else if (is_aligned && of.sample_bytes == 2)
                    *reinterpret_cast<uint16_t *>(to) = shared_value<uint16_t>(entry);
                else
#pragma unroll 1
                    for (int byte = 0; byte < of.sample_bytes; byte++)
                        to[byte] = shared_value<uint8_t>(entry + byte);
            }
        }
    };

    __device__ Writer prepare_writing(uint4 *memory, const StripWriter &writer,
                                      const Share &share) const {
        auto *tables = reinterpret_cast<uint2 *>(memory + start / CHUNK);
        for (unsigned i = threadIdx.x; i < table_bytes / sizeof(uint2); i += STRIP_THREADS)
            tables[i] = words[i];
        return {*this, memory, writer, share};
    }

  private:
    int start, planes, sample_bytes, table_bytes;
    int table_of[WPX_MAX_CHANNELS] = {};
    uint2 words[TABLE_BYTES / sizeof(uint2)] = {};
};

} // namespace wpx
