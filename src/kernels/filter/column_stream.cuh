// Streams a strip of an image down through registers, for filters that work in single samples.
//
// A thread follows one column, eight rows at a step, with the next step's loads in flight. So any
// alignment is read in whole lines, and a column's border is found once. Threads hand each other
// values through shared memory, and those at the right, which only supply the halo, make no result.
#pragma once

#include "kernels/filter/filter_run.cuh"

namespace wpx {

constexpr int STEP = 8;
constexpr int MOST_THREADS = 512;
static_assert(2 * WPX_FUSED_HALO_SAMPLES <= MOST_THREADS);

// Shared memory is planes of quads: four rows of one column. A plane has room for reads that pass
// the last column, and the next one starts half the banks further on.
constexpr int PLANE_QUADS = MOST_THREADS + 36;

template <class Sum>
struct alignas(16) Quad {
    Sum rows[4];
};

// How an image is cut into strips, and those into segments that all run at once if they can.
struct ColumnJob : Images {
    wpx_reach reach;
    int threads, strips, strip_samples;
    int segment_rows;

    // `resident` blocks of MOST_THREADS fit a multiprocessor.
    ColumnJob(const wpx_task *task, const wpx_edge &edge, int resident)
        : Images(task, edge), reach(task->stage->reach) {
        constexpr int SECTOR_SAMPLES = 8, SHORT_HALO = 16, LONGEST_ROWS = 256;
        int halo = int(wpx_round_up((reach.left + reach.right) * src.channels, SECTOR_SAMPLES));
        // Small blocks hide each other's barriers, but repeat more of the halo.
        threads = halo <= SHORT_HALO ? MOST_THREADS / 2 : MOST_THREADS;
        strip_samples = threads - halo;
        strips = int(wpx_divide_up(wpx_row_samples(&src), strip_samples));
        int64_t all_strips = int64_t(strips) * task->images;
        int at_once = task->context->gpu.multiprocessors * resident * MOST_THREADS / threads;
        int64_t blocks =
            wpx_round_up(all_strips * wpx_divide_up(src.height, LONGEST_ROWS), at_once);
        segment_rows = int(wpx_round_up(wpx_divide_up(src.height, blocks / all_strips), STEP));
    }

    int64_t blocks() const {
        return strips * wpx_divide_up(src.height, segment_rows);
    }

    // Steps that come before the first result.
    __host__ __device__ int lag() const {
        return (reach.up + reach.down + STEP - 1) / STEP;
    }
};

// A thread keeps HISTORY rows above the newest step. The block has PLANES planes of quads.
template <class Math, int HISTORY, int PLANES>
class ColumnStream {
    using Sample = typename Math::Sample;
    using Sum = typename Math::Sum;

  public:
    Sum window[HISTORY + STEP] = {};
    int column; // of this thread's results

    static int shared_bytes(const ColumnJob &job) {
        return int(PLANES * PLANE_QUADS * sizeof(Quad<Sum>) +
                   (job.segment_rows + (job.lag() + 1) * STEP) * sizeof(int64_t));
    }

    static __device__ Quad<Sum> *plane(int index) {
        extern __shared__ uint4 memory[];
        return reinterpret_cast<Quad<Sum> *>(memory) + index * PLANE_QUADS;
    }

    __device__ explicit ColumnStream(const ColumnJob &job) : job(job) {
        row_offsets = reinterpret_cast<int64_t *>(plane(PLANES));
        column = blockIdx.x % job.strips * job.strip_samples + threadIdx.x;
        y = blockIdx.x / job.strips * job.segment_rows;
        rows = min(job.segment_rows, job.src.height - y);
        find_column();
        find_rows();
    }

    __device__ bool has_results() const {
        return threadIdx.x < job.strip_samples && column < wpx_row_samples(&job.src);
    }

    // Calls make(y, rows) when the window ends in the last source rows of `rows` results from y.
    template <class Make>
    __device__ void run(Make make) {
        await_earlier_work();
        Sample next[STEP];
        load(next);
        for (int done = -job.lag() * STEP; done < rows; done += STEP) {
#pragma unroll
            for (int i = 0; i < HISTORY + STEP; i++)
                window[i] = i < HISTORY ? window[i + STEP] : Sum(next[i - HISTORY]);
            load(next);
            if (done >= 0)
                make(y + done, rows - done);
        }
    }

  private:
    const ColumnJob &job;
    int y, rows;
    // In the source, and negative for the constant. Rows that no result needs are the constant too.
    int64_t *row_offsets; // of the steps still to load
    int source_column;
    Sample constant;

    __device__ void find_column() {
        int channels = job.src.channels, channel;
        source_column = wpx_border_column(column - job.reach.left * channels, channels,
                                          job.src.width, job.edge.border, &channel);
        constant = load_unaligned<Sample>(job.edge.pixel + channel * sizeof(Sample));
    }

    __device__ void find_rows() const {
        for (int i = threadIdx.x; i < job.segment_rows + (job.lag() + 1) * STEP; i += job.threads) {
            int row = i - job.lag() * STEP + job.reach.down;
            bool wanted = row >= -job.reach.up && row < rows + job.reach.down;
            int source =
                wanted ? wpx_border_index(y + row, job.src.height, job.edge.border) : WPX_OUTSIDE;
            row_offsets[i] = source == WPX_OUTSIDE ? source : source * job.src.pitch;
        }
        __syncthreads();
    }

    __device__ void load(Sample (&samples)[STEP]) {
        const auto *offsets =
            static_cast<const int64_t *>(__builtin_assume_aligned(row_offsets, 16));
        const uint8_t *top = wpx_row(&job.src, 0) + source_column * int(sizeof(Sample));
        row_offsets += STEP;
        auto load_all = [&](auto load_one) {
#pragma unroll
            for (int i = 0; i < STEP; i++)
                samples[i] = (int(offsets[i] >> 32) | source_column) < 0
                                 ? constant
                                 : load_one(top + offsets[i]);
        };
        if (sizeof(Sample) == 1 || job.aligned)
            load_all([](const uint8_t *at) { return load_aligned<Sample>(at); });
        else
            load_all([](const uint8_t *at) { return load_unaligned<Sample>(at); });
    }
};

// These move rows of one column to and from its quads. Rows before `first` may be left out.
template <class Sum, int COUNT>
__device__ void put_rows(Quad<Sum> *quads, const Sum (&rows)[COUNT], int first = 0) {
#pragma unroll
    for (int i = 0; i < COUNT; i += 4)
        if (i + 4 > first)
            quads[i / 4 * PLANE_QUADS] = {rows[i], rows[i + 1], rows[i + 2], rows[i + 3]};
}

template <class Sum, int COUNT>
__device__ void get_rows(const Quad<Sum> *quads, Sum (&rows)[COUNT], int first = 0) {
#pragma unroll
    for (int i = 0; i < COUNT; i += 4)
        if (i + 4 > first) {
            Quad<Sum> quad = quads[i / 4 * PLANE_QUADS];
            memcpy(rows + i, &quad, sizeof quad);
        }
}

// sum[i] += taps[k] * window[i + k] for the last `count` of HISTORY + 1 taps. The others are
// skipped, since even a tap of 0 would spread a NaN.
template <class Math, int HISTORY, class Sum>
__device__ void filter_window(Sum (&sum)[STEP], const Sum (&window)[HISTORY + STEP],
                              const wpx_tap *taps, int count) {
#pragma unroll
    for (int k = 0; k <= HISTORY; k++) {
        if (k + count <= HISTORY)
            continue;
#pragma unroll
        for (int i = 0; i < STEP; i++)
            sum[i] = Math::add(taps[k], window[i + k], sum[i]);
    }
}

} // namespace wpx
