#include "core/format.h"

#define NAMES(type)                                                                                \
    {                                                                                              \
        {#type, #type "x1", #type "x2", #type "x3", #type "x4"}, {                                 \
            NULL, NULL, #type "x2 planar", #type "x3 planar", #type "x4 planar"                    \
        }                                                                                          \
    }

/* By type, whether it is planar, and channels. No channels at all give the type's own name. */
static const char *const names[WPX_LAST_TYPE + 1][2][WPX_MAX_CHANNELS + 1] = {
    [WPX_TYPE_U8] = NAMES(u8),
    [WPX_TYPE_U16] = NAMES(u16),
    [WPX_TYPE_F32] = NAMES(f32),
    [WPX_TYPE_F16] = NAMES(f16),
    [WPX_TYPE_BF16] = NAMES(bf16)};

static bool is_type(wpx_type type) {
    return type > WPX_TYPE_DEFAULT && (int)type <= WPX_LAST_TYPE;
}

static wpx_format make(wpx_type type, int32_t channels, bool planar) {
    if (!is_type(type) || channels < 1 || channels > WPX_MAX_CHANNELS)
        return WPX_FORMAT_DEFAULT;
    return (wpx_format)(type << WPX_TYPE_SHIFT | (planar && channels > 1 ? WPX_PLANAR_BIT : 0) |
                        channels);
}

/* `format` itself, or WPX_FORMAT_DEFAULT, all of whose parts are 0. */
static wpx_format known(wpx_format format) {
    /* The low half is C1 to C4, or P2 to P4. */
    uint32_t low = format & ((1 << WPX_TYPE_SHIFT) - 1);
    bool is_known =
        is_type((wpx_type)(format >> WPX_TYPE_SHIFT)) &&
        (low - 1 < WPX_MAX_CHANNELS || low - (WPX_PLANAR_BIT + 2) < WPX_MAX_CHANNELS - 1);
    return is_known ? format : WPX_FORMAT_DEFAULT;
}

wpx_format wpx_format_make(wpx_type type, int32_t channels) {
    return make(type, channels, false);
}

wpx_format wpx_format_with_layout(wpx_format format, wpx_layout layout) {
    if (layout != WPX_LAYOUT_INTERLEAVED && layout != WPX_LAYOUT_PLANAR)
        return WPX_FORMAT_DEFAULT;
    format = known(format);
    return make((wpx_type)(format >> WPX_TYPE_SHIFT), (int32_t)(format & WPX_CHANNEL_MASK),
                layout == WPX_LAYOUT_PLANAR);
}

wpx_type wpx_format_type(wpx_format format) {
    return (wpx_type)(known(format) >> WPX_TYPE_SHIFT);
}

int32_t wpx_format_channels(wpx_format format) {
    return (int32_t)(known(format) & WPX_CHANNEL_MASK);
}

wpx_layout wpx_format_layout(wpx_format format) {
    if (!known(format))
        return WPX_LAYOUT_DEFAULT;
    return format & WPX_PLANAR_BIT ? WPX_LAYOUT_PLANAR : WPX_LAYOUT_INTERLEAVED;
}

int32_t wpx_format_pixel_bytes(wpx_format format) {
    return wpx_format_step(known(format)) * wpx_format_planes(known(format));
}

const char *wpx_format_name(wpx_format format) {
    if (!known(format))
        return "unknown";
    return names[wpx_format_type(format)][!!(format & WPX_PLANAR_BIT)][wpx_format_channels(format)];
}

const char *wpx_type_name(wpx_type type) {
    return is_type(type) ? names[type][0][0] : "unknown";
}
