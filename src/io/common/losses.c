#include "io/common/losses.h"

#include "base/error.h"
#include "io/common/codec.h"

#define OF_PIXELS (WPX_LOSS_COLOUR_SPACE - 1)
#define OF_MEANING (WPX_LOSS_LAYERS - WPX_LOSS_COLOUR_SPACE)

static const struct {
    uint32_t loss;
    const char *name;
} names[] = {
    {WPX_LOSS_FORMAT, "format"},
    {WPX_LOSS_PAGES, "other pictures (pages)"},
    {WPX_LOSS_FRAMES, "other pictures (animation frames)"},
    {WPX_LOSS_PICTURES, "other pictures (such as a gain map or a depth map)"},
    {WPX_LOSS_LEVELS, "pyramid levels or reduced pictures"},
    {WPX_LOSS_PALETTE, "palette"},
    {WPX_LOSS_CMYK, "CMYK inks"},
    {WPX_LOSS_YCBCR, "YCbCr samples"},
    {WPX_LOSS_PRECISION, "precision (of float64 or wide integers)"},
    {WPX_LOSS_SAMPLE_TYPE, "sample type (such as signed integers or float64)"},
    {WPX_LOSS_PREMULTIPLIED, "premultiplied (associated) alpha"},
    {WPX_LOSS_PROFILE, "colour profile"},
    {WPX_LOSS_MASKS, "mask (which becomes alpha)"},
    {WPX_LOSS_COLOUR_SPACE, "colour space (cICP, gAMA, cHRM or HDR chunks)"},
    {WPX_LOSS_GEOREFERENCING, "georeferencing (GeoTIFF tags, which only TIFF holds)"},
    {WPX_LOSS_MOVED_MAP,
     "georeferencing (GeoTIFF tags, which follow a stated crop or resize but no warp)"},
    {WPX_LOSS_PANORAMA, "panorama projection (XMP, which is true only of the unmoved picture)"},
    {WPX_LOSS_DISPLAY, "display ranges and LUTs"},
    {WPX_LOSS_REGIONS,
     "regions (such as named faces, whose places a turn, crop, resize or warp makes false)"},
    {WPX_LOSS_NODATA, "nodata value"},
    {WPX_LOSS_SCALE, "scale and offset"},
    {WPX_LOSS_CALIBRATION, "calibration"},
    {WPX_LOSS_ORIENTATION, "orientation"},
    {WPX_LOSS_LAYERS, "Photoshop layers"},
    {WPX_LOSS_TRAILER, "trailer (data after the picture, such as a motion photo's video)"},
    {WPX_LOSS_UNMOVABLE, "private tags or chunks that are tied to the file's layout"},
    {WPX_LOSS_DAMAGED, "damaged or repeated metadata"},
    {WPX_LOSS_BAND_DETAILS, "details of each band"},
    {WPX_LOSS_OTHER, "metadata that the output has no place for"},
};

static void list_losses(uint32_t losses, char *list, size_t size) {
    list[0] = '\0';
    for (size_t i = 0; i < sizeof names / sizeof *names; i++) {
        if (!(losses & names[i].loss))
            continue;
        losses &= ~names[i].loss;
        size_t used = strlen(list);
        const char *separator = losses ? ", " : " and ";
        (void)snprintf(list + used, size - used, "%s%s", used ? separator : "", names[i].name);
    }
}

wpx_status wpx_judge_losses(uint32_t losses, const wpx_save_params *params) {
    char list[1536];
    /* Layers and a motion photo's video are more than metadata. */
    if (params->metadata == WPX_METADATA_NONE)
        losses &= (OF_PIXELS & ~WPX_LOSS_PROFILE) |
                  (params->in_place ? WPX_LOSS_LAYERS | WPX_LOSS_TRAILER : 0);
    if (params->metadata == WPX_METADATA_DEFAULT)
        losses &= OF_PIXELS | OF_MEANING;
    if (!params->in_place)
        losses &= ~(uint32_t)OF_PIXELS;
    if (!losses)
        return WPX_OK;
    list_losses(losses, list, sizeof list);
    if (params->in_place)
        return WPX_FAIL(WPX_ERROR_FILE, "replacing it would lose its %s: choose another name",
                        list);
    wpx_add_notice("the output lacks the source's %s", list);
    return WPX_OK;
}
