/* What a source may hold that its output does not. */
#ifndef WPX_IO_COMMON_LOSSES_H
#define WPX_IO_COMMON_LOSSES_H

#include <warpix/io.h>

enum {
    /* How the pixels were stored, and other pictures. A load or a conversion has told of these. */
    WPX_LOSS_FORMAT = 1 << 0,
    WPX_LOSS_PAGES = 1 << 1,
    WPX_LOSS_FRAMES = 1 << 2,
    WPX_LOSS_PICTURES = 1 << 3,
    WPX_LOSS_LEVELS = 1 << 4,
    WPX_LOSS_PALETTE = 1 << 5,
    WPX_LOSS_CMYK = 1 << 6,
    WPX_LOSS_YCBCR = 1 << 7,
    WPX_LOSS_PRECISION = 1 << 8,
    WPX_LOSS_SAMPLE_TYPE = 1 << 9,
    WPX_LOSS_PREMULTIPLIED = 1 << 10,
    WPX_LOSS_PROFILE = 1 << 11,
    WPX_LOSS_MASKS = 1 << 12,
    /* What says how to read the pixels. */
    WPX_LOSS_COLOUR_SPACE = 1 << 13,
    WPX_LOSS_GEOREFERENCING = 1 << 14,
    WPX_LOSS_NODATA = 1 << 15,
    WPX_LOSS_SCALE = 1 << 16,
    WPX_LOSS_CALIBRATION = 1 << 17,
    WPX_LOSS_ORIENTATION = 1 << 18,
    WPX_LOSS_MOVED_MAP = 1 << 19,
    WPX_LOSS_PANORAMA = 1 << 20,
    WPX_LOSS_DISPLAY = 1 << 21,
    /* What only WPX_METADATA_ALL asks for. */
    WPX_LOSS_LAYERS = 1 << 22,
    WPX_LOSS_TRAILER = 1 << 23,
    WPX_LOSS_UNMOVABLE = 1 << 24,
    WPX_LOSS_DAMAGED = 1 << 25,
    WPX_LOSS_BAND_DETAILS = 1 << 26,
    WPX_LOSS_REGIONS = 1 << 27,
    WPX_LOSS_OTHER = 1 << 28
};

/* Refuses a save in place that has any of the losses. For other saves, gives a notice of those
 * that `metadata` asks to keep. */
wpx_status wpx_judge_losses(uint32_t losses, const wpx_save_params *params);

#endif
