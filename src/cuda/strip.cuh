// Streams a vertical strip of an image through shared memory, 16 rows at a step.
//
// Bytes move in aligned chunks of 16 whatever the image's alignment, and none outside its rows is
// touched. Kernels see aligned rows that have their borders. Half a warp owns each row of a step.
#pragma once

#include <cuda_pipeline.h>

#include "cuda/launch.cuh"
#include "pixel/border.h"

namespace wpx {

constexpr int CHUNK = 16;
constexpr int STEP_ROWS = 16;
constexpr int STRIP_BYTES = 256;
constexpr int STRIP_THREADS = STEP_ROWS * STRIP_BYTES / CHUNK;

// A row pitch for `width` bytes and one more chunk, at which four rows of 32 bytes share no bank.
constexpr int shared_pitch(int width) {
    return ((width + CHUNK + 31) / 32 | 1) * 32;
}

__device__ inline int misalignment(const void *address) {
    return int(reinterpret_cast<uintptr_t>(address) % CHUNK);
}

// The 16 bytes of shared memory at `bytes`, whose address is `shift` modulo 8.
__device__ inline uint4 read_unaligned(const uint8_t *bytes, unsigned shift) {
    const uint2 *pairs = reinterpret_cast<const uint2 *>(bytes - shift % 8);
    uint2 a = pairs[0], b = pairs[1], c = pairs[2];
    uint4 low = shift & 4 ? uint4{a.y, b.x, b.y, c.x} : uint4{a.x, a.y, b.x, b.y};
    uint32_t high = shift & 4 ? c.y : c.x;
    unsigned bits = 8 * shift; // the funnel shift takes it modulo 32
    return {__funnelshift_r(low.x, low.y, bits), __funnelshift_r(low.y, low.z, bits),
            __funnelshift_r(low.z, low.w, bits), __funnelshift_r(low.w, high, bits)};
}

// An address in shared memory as a number, to which a dot product can add a scaled byte in one
// instruction.
__device__ inline uint32_t shared_address(const void *pointer) {
    return uint32_t(__cvta_generic_to_shared(pointer));
}
template <class Value>
__device__ Value shared_value(uint32_t address) {
    return *static_cast<const Value *>(__cvta_shared_to_generic(address));
}
template <class Value>
__device__ void store_shared(uint32_t address, Value value) {
    *static_cast<Value *>(__cvta_shared_to_generic(address)) = value;
}

__device__ inline bool rows_start_on_chunks(const wpx_frame &frame) {
    return wpx_row_address_bits(&frame) % CHUNK == 0;
}

// A thread moves one chunk of one row in each step.
__device__ inline int row_in_step() {
    return threadIdx.x / CHUNK;
}
__device__ inline int part() {
    return threadIdx.x % CHUNK;
}

// `value`, hidden from the assembler, which would otherwise work it out afresh at every step.
__device__ inline int kept(int value) {
    return __shfl_xor_sync(ALL_LANES, value, 0);
}

// A block's share of the image.
struct Segment {
    int x; // in bytes
    int y, rows;
    bool at_side; // the strip, with its halo, meets an end of the rows
};

// How an image is cut into strips, and those into segments.
//
// Long segments repeat the least work, so all blocks run at once if they can. The slowest block
// then sets the time: strips at a side fetch their borders at every step, and so get shorter
// segments.
class StripGrid {
  public:
    StripGrid(const wpx_frame &dst, int images, int halo, int blocks_at_once)
        : StripGrid(dst, halo) {
        constexpr int LONGEST_STEPS = 32, SIDE_COST = 3;
        int64_t steps = wpx_divide_up(height, STEP_ROWS);
        int64_t cost = inner + SIDE_COST * sides;
        int64_t slots =
            wpx_round_up(wpx_divide_up(steps * cost * images, LONGEST_STEPS), blocks_at_once) /
            images;
        int64_t inner_segments = WPX_MAX(slots / cost, 1);
        int64_t side_segments = WPX_MAX((slots - inner * inner_segments) / sides, inner_segments);
        inner_rows = int(wpx_divide_up(steps, inner_segments)) * STEP_ROWS;
        side_rows = int(wpx_divide_up(steps, side_segments)) * STEP_ROWS;
        side_blocks = unsigned(sides * wpx_divide_up(height, side_rows));
    }

    // For one of many images, whose blocks run in waves. Their number does not depend on the halo.
    static __host__ __device__ StripGrid of_even_segments(const wpx_frame &dst, int halo) {
        constexpr int ROWS = 8 * STEP_ROWS;
        StripGrid grid(dst, halo);
        grid.inner_rows = grid.side_rows = ROWS;
        grid.side_blocks = unsigned(grid.sides * wpx_divide_up(dst.height, ROWS));
        return grid;
    }

    int64_t blocks() const {
        return side_blocks + inner * wpx_divide_up(height, inner_rows);
    }

    __device__ Segment segment(unsigned first_block = 0) const {
        unsigned block = blockIdx.x - first_block;
        bool at_side = block < side_blocks;
        unsigned index = at_side ? block : block - side_blocks;
        unsigned across = at_side ? sides : inner;
        int rows = at_side ? side_rows : inner_rows;
        // NOLINTNEXTLINE(clang-analyzer-core.DivideZero): without inner strips, all are at a side
        int y = int(index / across) * rows, strip = int(index % across);
        strip += !at_side ? lefts : strip >= lefts ? inner : 0;
        return {strip * STRIP_BYTES, y, min(rows, height - y), at_side};
    }

  private:
    int height;
    int inner, sides, lefts; // strips; of those at the sides, `lefts` come before the inner ones
    int inner_rows = 0, side_rows = 0;
    unsigned side_blocks = 0;

    __host__ __device__ StripGrid(const wpx_frame &dst, int halo) : height(dst.height) {
        lefts = int(wpx_divide_up(halo + CHUNK, STRIP_BYTES));
        inner = WPX_MAX((wpx_row_bytes(&dst) - halo - CHUNK) / STRIP_BYTES - lefts, 0);
        sides = int(wpx_divide_up(wpx_row_bytes(&dst), STRIP_BYTES)) - inner;
    }
};

// Reads the strip and HALO more bytes on each side into a ring of SLOTS steps.
template <int HALO, int SLOTS, int SAMPLE_BYTES>
class StripReader {
    static constexpr int WIDTH = STRIP_BYTES + 2 * HALO;
    static constexpr int END_BYTES = HALO + CHUNK; // the most at a row's end that no chunk brings
    static_assert(HALO % CHUNK == 0);

  public:
    static constexpr int PITCH = shared_pitch(WIDTH);
    static constexpr int SLOT_BYTES = STEP_ROWS * PITCH;
    static constexpr unsigned SLOT_COUNT = SLOTS;

    struct alignas(CHUNK) Shared {
        uint8_t ring[SLOTS * SLOT_BYTES];
        // For each byte of the left end and of the right: its source column, or ~its constant.
        int ends[2][END_BYTES];
    };

    // Reads the segment and `above` and `below` more rows. Later rows, and bytes further than
    // `reach` outside the image, are left undefined. A barrier must come before the first receive.
    __device__ StripReader(Shared &shared, const wpx_frame &src, const wpx_edge &edge,
                           Segment segment, int above, int below, int reach)
        : shared(shared), src(src), edge(edge), left(segment.x - HALO),
          bottom(segment.y + segment.rows + below), reach(reach) {
        top = segment.y - above;
        plain_end = max(min(bottom, src.height) - (STEP_ROWS - 1), 0);
        chunks_end = max(min(min(left + WIDTH, row_bytes() + reach), row_bytes() - CHUNK + 1), 0);
        own = kept(row_in_step() * PITCH + part() * CHUNK);
        const uint8_t *row = wpx_row(&src, top + row_in_step());
        column = first_column(row);
        next = row + column;
        shift = kept(segment.at_side             ? AT_SIDE
                     : rows_start_on_chunks(src) ? ALIGNED
                                                 : misalignment(row));
        if (segment.at_side)
            find_ends();
    }

    // Starts copying the next step's rows into `slot`.
    __device__ void request(int slot) const {
        uint8_t *to = shared.ring + slot * SLOT_BYTES + own;
        if (is_plain(top)) {
            copy_chunks(to, next, column);
        } else if (top + row_in_step() < bottom) {
            if (const uint8_t *row = source_row(top + row_in_step()))
                copy_chunks(to, row + first_column(row), first_column(row));
        }
        __pipeline_commit();
    }

    // Follows each request. Apart from it, so that it can go where its latency is hidden.
    __device__ void advance() {
        top += STEP_ROWS;
        next += STEP_ROWS * src.pitch; // keeps its alignment
    }

    // Completes the step that was requested AHEAD requests ago. A barrier must follow.
    template <int AHEAD>
    __device__ void receive(int slot) const {
        uint8_t *chunk = shared.ring + slot * SLOT_BYTES + own;
        __pipeline_wait_prior(AHEAD - 1);
        if (shift == AT_SIDE || !is_plain(top - AHEAD * STEP_ROWS))
            mend(chunk, source_row(top - AHEAD * STEP_ROWS + row_in_step()));
        else if (shift != ALIGNED)
            slide(chunk, shift);
    }

  private:
    Shared &shared;
    const wpx_frame &src;
    const wpx_edge &edge;
    int left, bottom, reach;
    int top;        // of the next step to request
    int plain_end;  // a step that starts before this row has only wanted rows within the image
    int chunks_end; // chunks that start before this column are wanted, and within the row
    // This thread's first chunk in the next step, if that is plain, and its column.
    const uint8_t *next;
    int column;
    int own;   // its first chunk in a slot
    int shift; // how far its row is out of place in a plain step, or one of these
    static constexpr int ALIGNED = -1, AT_SIDE = -2;

    __device__ int pixel_bytes() const {
        return src.channels * SAMPLE_BYTES;
    }
    __device__ int row_bytes() const {
        return src.width * pixel_bytes();
    }
    __device__ bool is_plain(int step_top) const {
        return unsigned(step_top) < unsigned(plain_end);
    }
    __device__ int first_column(const uint8_t *row) const {
        return left + part() * CHUNK - misalignment(row);
    }
    __device__ const uint8_t *source_row(int row) const {
        return wpx_border_row(&src, row, edge.border);
    }

    __device__ void copy_chunks(uint8_t *to, const uint8_t *from, int first) const {
#pragma unroll
        for (int at = 0; at <= WIDTH; at += STRIP_BYTES)
            if (unsigned(first + at) < unsigned(chunks_end))
                __pipeline_memcpy_async(to + at, from + at, CHUNK);
    }

    struct Columns {
        int begin, end;
    };
    __device__ Columns end_columns(int side) const {
        int ragged = rows_start_on_chunks(src) ? 0 : CHUNK - 1;
        int head_end = min(ragged, row_bytes());
        if (side == 0)
            return {max(left, -reach), head_end};
        int tail_begin = row_bytes() - max(ragged, row_bytes() % CHUNK);
        return {max(tail_begin, head_end), min(left + WIDTH, row_bytes() + reach)};
    }

    __device__ void find_ends() const {
        for (int i = threadIdx.x; i < 2 * END_BYTES; i += STRIP_THREADS) {
            int side = i / END_BYTES, byte;
            int source = wpx_border_column(end_columns(side).begin + i % END_BYTES, pixel_bytes(),
                                           src.width, edge.border, &byte);
            shared.ends[side][i % END_BYTES] = source == WPX_OUTSIDE ? ~edge.pixel[byte] : source;
        }
    }

    // Chunks arrive as they lie in memory, so a row starts `shift` bytes late.
    static __device__ void slide(uint8_t *chunk, int shift) {
        uint4 chunks[WIDTH / STRIP_BYTES + 1];
        auto is_wanted = [](int at) {
            return at + STRIP_BYTES <= WIDTH || at + part() * CHUNK < WIDTH;
        };
        __syncwarp();
#pragma unroll
        for (int at = 0; at < WIDTH; at += STRIP_BYTES)
            if (is_wanted(at))
                chunks[at / STRIP_BYTES] = read_unaligned(chunk + at + shift, shift);
        __syncwarp();
#pragma unroll
        for (int at = 0; at < WIDTH; at += STRIP_BYTES)
            if (is_wanted(at))
                *reinterpret_cast<uint4 *>(chunk + at) = chunks[at / STRIP_BYTES];
    }

    // All the bytes are read before any is written, so that their latencies overlap.
    // NOLINTNEXTLINE(readability-non-const-parameter): it misses a write in a template
    __device__ void add_end(uint8_t *bytes, const uint8_t *row, int side) const {
        Columns columns = end_columns(side);
        int count = columns.end - columns.begin - part();
        uint8_t values[END_BYTES / CHUNK];
#pragma unroll
        for (int i = 0; i < END_BYTES / CHUNK; i++) {
            if (i * CHUNK < count) {
                int source = shared.ends[side][i * CHUNK + part()];
                values[i] = source < 0 ? ~source : __ldg(row + source);
            }
        }
#pragma unroll
        for (int i = 0; i < END_BYTES / CHUNK; i++)
            if (i * CHUNK < count)
                bytes[columns.begin - left + i * CHUNK + part()] = values[i];
    }

    // The whole job, for a step that has a border in it. A null `row` is the constant.
    __device__ void mend(uint8_t *chunk, const uint8_t *row) const {
        if (!rows_start_on_chunks(src))
            slide(chunk, misalignment(row));
        __syncwarp();
        uint8_t *bytes = chunk - part() * CHUNK;
        if (!row) {
#pragma unroll 1
            for (int i = part(); i < WIDTH; i += CHUNK)
                bytes[i] = edge.pixel[wpx_wrap_index(left + i, pixel_bytes())];
            return;
        }
        if (left < CHUNK)
            add_end(bytes, row, 0);
        if (left + WIDTH > row_bytes() - CHUNK)
            add_end(bytes, row, 1);
    }
};

// What a writer does to a thread's chunk on its way out, and to a byte that lies `offset` from it.
struct Unchanged {
    __device__ uint4 operator()(uint4 chunk) const {
        return chunk;
    }
    __device__ uint8_t operator()(uint8_t byte, int /*offset*/) const {
        return byte;
    }
};

// Writes a strip from two slots in turn, so that one can be filled while the other is written.
class StripWriter {
  public:
    static constexpr int PITCH = shared_pitch(STRIP_BYTES);
    static constexpr int SLOT_BYTES = STEP_ROWS * PITCH;

    struct alignas(CHUNK) Shared {
        uint8_t slots[2 * SLOT_BYTES];
    };

    // A thread stores one aligned chunk of its row, and its share of the bytes left at the ends:
    // one, or in an image's last strip up to two.
    __device__ StripWriter(Shared &shared, const wpx_frame &dst, Segment segment)
        : shared(shared), dst(dst) {
        int bytes = min(STRIP_BYTES, wpx_row_bytes(&dst) - segment.x);
        to = wpx_row(&dst, segment.y - STEP_ROWS + row_in_step()) + segment.x;
        int head = (CHUNK - misalignment(to)) % CHUNK;
        int chunk = head + part() * CHUNK;
        int in_chunks = max(bytes - head, 0) / CHUNK * CHUNK;
        int byte = part() < head ? part() : part() + in_chunks;
        to += chunk;
        from = kept(row_in_step() * PITCH + chunk);
        rows_left = segment.rows + STEP_ROWS - row_in_step();
        whole = kept(rows_start_on_chunks(dst) && bytes % CHUNK == 0);
        has_chunk = chunk + CHUNK <= bytes;
        first_byte = kept(byte < bytes ? byte - chunk : NONE);
        second_byte =
            kept(part() + in_chunks + CHUNK < bytes ? part() + in_chunks + CHUNK - chunk : NONE);
    }

    __device__ uint8_t *slot_bytes(int slot) const {
        return shared.slots + slot * SLOT_BYTES;
    }

    // Where this thread's chunk starts in the strip.
    __device__ int chunk_column() const {
        return from - row_in_step() * PITCH;
    }

    // Writes a step's rows from `slot`.
    template <class Change>
    __device__ void write(int slot, const Change &change) const {
        const uint8_t *chunk = slot_bytes(slot) + from;
        bool live = rows_left > 0;
        __builtin_assume(__isGlobal(to));
        if (whole) {
            uint4 value = change(*reinterpret_cast<const uint4 *>(chunk));
            if (live && has_chunk)
                *reinterpret_cast<uint4 *>(to) = value;
        } else {
            uint8_t byte = first_byte != NONE ? chunk[first_byte] : 0;
            uint4 value = change(read_unaligned(chunk, from));
            if (live && first_byte != NONE)
                to[first_byte] = change(byte, first_byte);
            if (live && has_chunk)
                *reinterpret_cast<uint4 *>(to) = value;
            if (live && second_byte != NONE)
                to[second_byte] = change(chunk[second_byte], second_byte);
        }
    }

    // Comes before each write.
    __device__ void advance() {
        rows_left -= STEP_ROWS;
        to += STEP_ROWS * dst.pitch;
    }

  private:
    static constexpr int NONE = 2 * STRIP_BYTES;
    Shared &shared;
    const wpx_frame &dst;
    int from, rows_left;
    uint8_t *to;
    bool whole, has_chunk;
    int first_byte, second_byte; // counted from the chunk
};

// Puts the first AHEAD steps in flight. The block meets at a barrier between this and run_stream.
template <int AHEAD, class Reader>
__device__ void start_stream(Reader &reader) {
    await_earlier_work();
#pragma unroll 1
    for (int slot = 0; slot < AHEAD; slot++) {
        reader.request(slot);
        reader.advance();
    }
}

// Calls take(step) when a step's rows are in the ring. From step `lag` on, it then calls
// make(step, slot), which fills the writer's slot with the rows that came `lag` steps before.
// write(slot) sends each filled slot to memory.
template <int AHEAD, class Reader, class Take, class Make, class Write>
__device__ void run_stream(Reader &reader, StripWriter &writer, Segment segment, unsigned lag,
                           Take take, Make make, Write write) {
    unsigned steps = (segment.rows + STEP_ROWS - 1) / STEP_ROWS + lag;
    for (unsigned step = 0; step < steps; step++) {
        reader.template receive<AHEAD>(step % Reader::SLOT_COUNT);
        // One barrier serves all three hand-overs: this step's rows are in, the last step's reads
        // are over, and its results are ready to leave.
        __syncthreads();
        reader.request((step + AHEAD) % Reader::SLOT_COUNT);
        if (step > lag)
            write((step - 1) % 2);
        take(step);
        reader.advance();
        if (step >= lag) {
            make(step, writer.slot_bytes(step % 2));
            writer.advance();
        }
    }
    __syncthreads();
    write((steps - 1) % 2);
}

} // namespace wpx
