// Runs on the GPU in front of each access to global memory by the examined program. Most accesses
// tell nothing new, so each atomic is guarded by a load.
#include <sanitizer_patching.h>

#include "doctor/record/board.h"

namespace {

constexpr int WARP_BITS = 5;
constexpr int MOST_PROBES = 128;
constexpr int PAGE_BITS = 21;
constexpr uint32_t OTHER_WARP = 1;
constexpr uint32_t OTHER_BLOCK = 2;

template <class T>
__device__ __forceinline__ T latest(const T &value) {
    return *static_cast<const volatile T *>(&value);
}

__device__ __forceinline__ void add_bits(uint32_t &to, uint32_t bits) {
    if (bits & ~latest(to))
        atomicOr(&to, bits);
}

__device__ __forceinline__ void raise_to(board_number &to, board_number value) {
    if (value > latest(to))
        atomicMax(&to, value);
}

template <class T>
__device__ __forceinline__ T claim(T &slot, T value) {
    T holder = latest(slot);
    if (!holder)
        holder = atomicCAS(&slot, T(0), value);
    return holder ? holder : value;
}

__device__ __forceinline__ uint32_t scatter(uint64_t value) {
    return uint32_t(value * 0x9e3779b97f4a7c15 >> 40);
}

__device__ __forceinline__ uint32_t zone_of(const board_header &header, uint64_t address) {
    uint32_t low = 0;
    for (uint32_t high = header.range_count; low < high;) {
        uint32_t middle = (low + high) / 2;
        if (address < header.ranges[middle].end)
            high = middle;
        else
            low = middle + 1;
    }
    return 2 * low + (low < header.range_count && address >= header.ranges[low].base);
}

__device__ __forceinline__ sweep *sweep_of(launch_results &results, uint64_t pc, uint32_t zone) {
    board_number key = pc << SWEEP_ZONE_BITS | zone | 1ull << 63;
    uint32_t first = scatter(pc * 31 + zone);
#pragma unroll 1
    for (int probe = 0; probe < MOST_PROBES; probe++) {
        sweep &slot = results.sweeps[(first + probe) % SWEEP_SLOTS];
        if (claim(slot.key, key) == key)
            return &slot;
    }
    results.overflowed = 1;
    return nullptr;
}

// The access may fault, so no thread goes on before a sample from its page has reached the host.
__device__ __forceinline__ void sample(board &on, uint64_t pc, uint64_t address, uint32_t did) {
    uint32_t slot = scatter((pc << 24) + (address >> PAGE_BITS)) % SAMPLE_SLOTS;
    if (latest(on.sampled[slot]))
        return;
    on.header.samples[slot] = {address, did};
    __threadfence_system();
    on.sampled[slot] = 1;
}

// Never 0.
__device__ __forceinline__ uint32_t this_warp() {
    uint32_t block = (blockIdx.z * gridDim.y + blockIdx.y) * gridDim.x + blockIdx.x;
    uint32_t thread = (threadIdx.z * blockDim.y + threadIdx.y) * blockDim.x + threadIdx.x;
    return 1u << 31 | block << WARP_BITS | thread >> WARP_BITS;
}

__device__ __forceinline__ uint32_t apart(uint32_t warp, uint32_t other) {
    return (warp != other ? OTHER_WARP : 0) | ((warp ^ other) >> WARP_BITS ? OTHER_BLOCK : 0);
}

__device__ __forceinline__ void look_for_race(board &on, sweep &by, uint64_t address, bool writes) {
    first_reader &slot = on.readers[scatter(address) % READER_SLOTS];
    uint32_t warp = this_warp();
    if (!writes) {
        if (claim(slot.address, board_number(address)) == address)
            add_bits(slot.others, apart(warp, claim(slot.warp, warp)));
    } else if (latest(slot.address) == address && latest(slot.warp)) {
        uint32_t others = latest(slot.others) | apart(warp, latest(slot.warp));
        if (others)
            atomicAdd(others & OTHER_BLOCK ? &by.block_races : &by.warp_races, 1);
    }
}

// `used` has a bit for each of the first 32 bytes. Returns whether any had not been written yet.
__device__ __forceinline__ bool mark(const watched_range &range, uint64_t address, uint32_t size,
                                     uint32_t used, uint32_t did) {
    bool unwritten = false;
    uint64_t end = min(address + size, range.end);
#pragma unroll 1
    for (uint64_t at = address; at < end; used = used >> MARKED_BYTES | 0xffff0000u) {
        uint32_t first = at % MARKED_BYTES;
        uint32_t count = uint32_t(min(uint64_t(MARKED_BYTES - first), end - at));
        uint32_t bytes = (((1u << count) - 1) & used) << first;
        uint32_t &word = range.marks[at / MARKED_BYTES - range.base / MARKED_BYTES];
        uint32_t fresh = bytes & ~(latest(word) >> MARKED_BYTES);
        add_bits(word,
                 (did & DID_READ ? fresh : 0) | (did & DID_WRITE ? bytes << MARKED_BYTES : 0));
        unwritten |= fresh != 0;
        at += count;
    }
    return unwritten;
}

__device__ __forceinline__ SanitizerPatchResult note(void *data, uint64_t pc, uint64_t address,
                                                     uint32_t size, uint32_t did,
                                                     uint32_t used = ~0u) {
    if (!data || !size)
        return SANITIZER_PATCH_SUCCESS;
    board &on = *static_cast<board *>(data);
    uint32_t zone = zone_of(on.header, address);
    uint32_t sized = did | min(size & -size, 32u) << SIZE_SHIFT;
    sweep *by = sweep_of(on.results, pc, zone);
    if (by) {
        raise_to(by->inverted_low, ~address);
        raise_to(by->high, address + size);
        add_bits(by->did, sized);
    }
    if (zone % 2 == 0) {
        sample(on, pc, address, sized);
    } else if (by && on.header.ranges[zone / 2].marks) {
        bool unwritten = mark(on.header.ranges[zone / 2], address, size, used, did);
        if (unwritten && (did == DID_READ || did & DID_STORE))
            look_for_race(on, *by, address, did != DID_READ);
    }
    return SANITIZER_PATCH_SUCCESS;
}

} // namespace

#define PATCH extern "C" __device__ __noinline__ SanitizerPatchResult

PATCH on_access(void *data, uint64_t pc, void *pointer, uint32_t size, uint32_t flags,
                const void *extra) {
    bool reads = flags & SANITIZER_MEMORY_DEVICE_FLAG_READ;
    bool writes = flags & SANITIZER_MEMORY_DEVICE_FLAG_WRITE;
    if (flags & SANITIZER_MEMORY_DEVICE_FLAG_PREFETCH || !(reads || writes))
        return SANITIZER_PATCH_SUCCESS;
    uint32_t did = !writes ? DID_READ : DID_WRITE | (reads ? DID_READ : DID_STORE);
    // For a load, the compiler may say which bytes are more than a struct's padding.
    uint32_t used = !writes && extra ? *static_cast<const uint32_t *>(extra) : ~0u;
    return note(data, pc, reinterpret_cast<uint64_t>(pointer), size, did, used);
}

PATCH on_async_copy(void *data, uint64_t pc, void *source, uint32_t /*shared*/, uint32_t size) {
    return note(data, pc, reinterpret_cast<uint64_t>(source), source ? size : 0, DID_READ);
}

PATCH on_bulk_load(void *data, uint64_t pc, uint64_t source, uint32_t /*shared*/,
                   uint32_t /*barrier*/, uint32_t blocks_and_mask, uint32_t /*multicast*/) {
    return note(data, pc, source, 16 * (blocks_and_mask & 0xffff), DID_READ);
}

PATCH on_bulk_store(void *data, uint64_t pc, uint64_t to, uint32_t /*shared*/, uint32_t blocks) {
    return note(data, pc, to, 16 * blocks, DID_WRITE | DID_STORE);
}

PATCH on_bulk_reduce(void *data, uint64_t pc, uint64_t to, uint32_t /*shared*/, uint32_t blocks) {
    return note(data, pc, to, 16 * blocks, DID_WRITE | DID_READ);
}

PATCH on_barrier(void *data, uint64_t /*pc*/, uint32_t /*index*/, uint32_t /*threads*/,
                 uint32_t /*flags*/) {
    if (data)
        add_bits(static_cast<board *>(data)->results.met_barrier, 1);
    return SANITIZER_PATCH_SUCCESS;
}
