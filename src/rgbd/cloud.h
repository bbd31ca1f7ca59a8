#ifndef WPX_RGBD_CLOUD_H
#define WPX_RGBD_CLOUD_H

#include <warpix/cloud.h>

#include "rgbd/rig.h"

/* The buffers are images with a row for each point, so that the views' checks and copies serve. */
struct wpx_cloud {
    wpx_home home;
    wpx_point_layout layout;
    bool organized;
    wpx_rig_needs room; /* `pixels` is the capacity */
    wpx_image points;
    wpx_image sources; /* empty unless they are recorded */
    /* In the home's own memory: the counts, then the starts, then the shadows. */
    wpx_image ledger;
};

static inline wpx_cloud_counts *wpx_ledger_counts(const wpx_cloud *cloud) {
    return (wpx_cloud_counts *)cloud->ledger.data;
}

static inline int32_t *wpx_ledger_starts(const wpx_cloud *cloud) {
    return (int32_t *)(wpx_ledger_counts(cloud) + 1);
}

static inline uint32_t *wpx_ledger_shadows(const wpx_cloud *cloud) {
    return (uint32_t *)(wpx_ledger_starts(cloud) + cloud->room.starts);
}

/* Refuses a cloud that cannot take `points` points. `name` is the argument's. */
wpx_status wpx_check_capacity(const char *operation, const char *name, const wpx_cloud *cloud,
                              int64_t points);

#endif
