// Takes a list to the GPU inside launch arguments, and finds each image's geometry there.
#include "kernels/resample/job.cuh"

namespace wpx {
namespace {

constexpr int ITEMS_BYTES = 3680; // beside the rest of a launch's 4 KB

// The compact forms of a source.
struct Picture {
    uint8_t *data;
    int64_t pitch, plane_stride;
    int32_t width, height;

    static Picture of(const wpx_source &source) {
        const wpx_frame &frame = source.planes.first;
        return {frame.data, frame.pitch, source.planes.plane_stride, frame.width, frame.height};
    }
    __device__ void unpack(const wpx_resizing &how, wpx_source &source) const {
        source.is_yuv = false;
        source.planes = {
            {data, pitch, width, height, plane_stride ? 1 : how.channels, how.type, 0, 0, 0},
            plane_stride};
    }
};

struct Video : wpx_video {
    static Video of(const wpx_source &source) {
        return {source.video};
    }
    __device__ void unpack(const wpx_resizing & /*unused*/, wpx_source &source) const {
        source.is_yuv = true;
        source.video = *this;
    }
};

template <class Source>
struct Piece {
    struct Item {
        Source source;
        wpx_range x, y;
        bool flips;
    };
    static constexpr int MOST = ITEMS_BYTES / sizeof(Item);

    wpx_resizing how;
    wpx_list_tables tables;
    wpx_placed_source *list;
    int first, count;
    Item items[MOST];
};

template <class Source>
__global__ void place_sources(const __grid_constant__ Piece<Source> piece) {
    await_earlier_work();
    allow_later_work();
    if (threadIdx.x >= piece.count)
        return;
    const auto &item = piece.items[threadIdx.x];
    const wpx_list_tables &tables = piece.tables;
    int index = piece.first + threadIdx.x;
    wpx_source_part part = wpx_cropped_part(item.x, item.y);
    bool is_good = true;
    if (tables.boxes.data) {
        float box[4];
        memcpy(box, wpx_row(&tables.boxes, index), sizeof box);
        is_good = wpx_crop_to_box(box, item.x.end, item.y.end, &part); // the item is whole
    }
    wpx_placed_source placed;
    item.source.unpack(piece.how, placed.source);
    if (!is_good || !wpx_find_geometry(&piece.how, &part, &placed.geometry))
        wpx_empty_geometry(&piece.how, &placed.geometry);
    placed.geometry.flips = tables.flips.data ? *wpx_row(&tables.flips, index) != 0 : item.flips;
    piece.list[index] = placed;
    if (tables.placements.data) {
        wpx_placement placement = wpx_find_placement(&placed.geometry);
        memcpy(wpx_row(&tables.placements, index), &placement, sizeof placement);
    }
}

template <class Source>
wpx_status place_all(const char *operation, const wpx_gpu *gpu, const wpx_resample_job *job,
                     const wpx_listed_source *sources, int count, const wpx_list_tables *tables) {
    constexpr int MOST = Piece<Source>::MOST;
    static_assert(sizeof(Piece<Source>) <= 4096);
    Piece<Source> piece = {job->how, *tables, const_cast<wpx_placed_source *>(job->list), 0, 0, {}};
    for (; piece.first < count; piece.first += MOST) {
        piece.count = WPX_MIN(MOST, count - piece.first);
        for (int i = 0; i < piece.count; i++) {
            const wpx_listed_source &listed = sources[piece.first + i];
            piece.items[i] = {Source::of(listed.source), listed.crop[WPX_X], listed.crop[WPX_Y],
                              listed.flips};
        }
        WPX_TRY(launch(operation, gpu, place_sources<Source>, 1, int(wpx_round_up(MOST, WARP)), 0,
                       piece));
    }
    return WPX_OK;
}

} // namespace
} // namespace wpx

wpx_status wpx_place_list(const char *operation, const wpx_gpu *gpu, const wpx_resample_job *job,
                          const wpx_listed_source *sources, int32_t count,
                          const wpx_list_tables *tables) {
    using namespace wpx;
    return (job->reads_yuv ? place_all<Video> : place_all<Picture>)(operation, gpu, job, sources,
                                                                    count, tables);
}
