#include "pixel/frame.h"

enum {
    TYPE_SHIFT = 16,
    CHANNEL_MASK = (1 << TYPE_SHIFT) - 1
};

wpx_format wpx_format_make(wpx_type type, int32_t channels) {
    if (type < WPX_TYPE_U8 || type > WPX_TYPE_F32 || channels < 1 || channels > WPX_MAX_CHANNELS)
        return WPX_FORMAT_DEFAULT;
    return (wpx_format)(type << TYPE_SHIFT | channels);
}

/* `format` itself, or WPX_FORMAT_DEFAULT, all of whose parts are 0. */
static wpx_format known(wpx_format format) {
    return wpx_format_make((wpx_type)(format >> TYPE_SHIFT), (int32_t)(format & CHANNEL_MASK));
}

wpx_type wpx_format_type(wpx_format format) {
    return (wpx_type)(known(format) >> TYPE_SHIFT);
}

int32_t wpx_format_channels(wpx_format format) {
    return (int32_t)(known(format) & CHANNEL_MASK);
}

int32_t wpx_format_pixel_bytes(wpx_format format) {
    return wpx_format_channels(format) * wpx_sample_bytes(wpx_format_type(format));
}

const char *wpx_format_name(wpx_format format) {
    static const char *const names[][WPX_MAX_CHANNELS] = {{"u8x1", "u8x2", "u8x3", "u8x4"},
                                                          {"u16x1", "u16x2", "u16x3", "u16x4"},
                                                          {"f32x1", "f32x2", "f32x3", "f32x4"}};
    int32_t channels = wpx_format_channels(format);
    return channels ? names[wpx_format_type(format) - WPX_TYPE_U8][channels - 1] : "unknown";
}
