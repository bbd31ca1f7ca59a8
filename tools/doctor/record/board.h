/* The memory through which the patches on the GPU report to the recorder. */
#ifndef WPX_DOCTOR_RECORD_BOARD_H
#define WPX_DOCTOR_RECORD_BOARD_H

#include <stdint.h>

enum {
    /* A word of marks covers this many bytes. Its low half says which were read before the launch
     * wrote them, and its high half which were written. */
    MARKED_BYTES = 16,
    SWEEP_SLOTS = 4096,
    READER_SLOTS = 1 << 16,
    SAMPLE_SLOTS = 256
};

enum {
    DID_READ = 1,
    DID_WRITE = 2,
    DID_STORE = 4, /* a write that is no atomic */
    SIZE_SHIFT = 8 /* the access sizes, each a power of two, are or-ed in above the flags */
};

typedef unsigned long long board_number; /* the type of CUDA's atomics */

typedef struct watched_range {
    uint64_t base, end;
    uint32_t *marks; /* from `base` rounded down; NULL if there was no room */
} watched_range;

/* What one instruction did in one zone. Zone 2i + 1 is range i, and zone 2i the gap below it. */
typedef struct sweep {
    board_number key; /* the program counter, shifted over the zone; 0 for a free slot */
    board_number inverted_low;
    board_number high;
    uint32_t did;
    uint32_t block_races;
    uint32_t warp_races;
} sweep;

#define SWEEP_ZONE_BITS 22

/* Who read an address. The first addresses to claim the slots are the sample. */
typedef struct first_reader {
    board_number address;
    uint32_t warp;
    uint32_t others;
} first_reader;

/* An access outside every range. These go to host memory, which outlives a fault. */
typedef struct stray_sample {
    uint64_t address;
    uint32_t did;
} stray_sample;

typedef struct launch_results {
    uint32_t overflowed;
    uint32_t met_barrier;
    sweep sweeps[SWEEP_SLOTS];
} launch_results;

typedef struct board_header {
    const watched_range *ranges; /* in order */
    stray_sample *samples;
    uint32_t range_count;
} board_header;

/* All after the header is zero when a launch starts. */
typedef struct board {
    board_header header;
    launch_results results;
    uint32_t sampled[SAMPLE_SLOTS];
    first_reader readers[READER_SLOTS];
} board;

#endif
