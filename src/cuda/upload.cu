// A table goes to the GPU inside launch arguments, which CUDA has copied by the time that a launch
// returns. A copy from pageable memory promises neither that, nor that it will not wait.
#include <string.h>

#include "cuda/launch.cuh"

namespace wpx {
namespace {

constexpr int PIECE_WORDS = 992;

struct Piece {
    uint32_t *to;
    unsigned count;
    uint32_t words[PIECE_WORDS];
};

__global__ void write_piece(const __grid_constant__ Piece piece) {
    await_earlier_work();
    if (threadIdx.x < piece.count)
        piece.to[threadIdx.x] = piece.words[threadIdx.x];
}

} // namespace
} // namespace wpx

wpx_status wpx_gpu_upload(const char *operation, const wpx_gpu *gpu, const void *table, void *dst,
                          size_t bytes) {
    wpx::Piece piece = {};
    for (size_t at = 0; at < bytes; at += sizeof piece.words) {
        size_t length = WPX_MIN(bytes - at, sizeof piece.words);
        piece.to = static_cast<uint32_t *>(dst) + at / sizeof(uint32_t);
        piece.count = unsigned(length / sizeof(uint32_t));
        memcpy(piece.words, static_cast<const uint8_t *>(table) + at, length);
        WPX_TRY(wpx::launch(operation, gpu, wpx::write_piece, 1, wpx::PIECE_WORDS, 0, piece));
    }
    return WPX_OK;
}
