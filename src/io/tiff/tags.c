/* What a page's tags say of its samples and their meaning. */
#include "base/error.h"
#include "io/tiff/page.h"

#define UNSUPPORTED " is not supported"

static uint16_t short_tag(TIFF *lib, uint32_t tag, uint16_t absent) {
    uint16_t value = 0;
    return TIFFGetField(lib, tag, &value) ? value : absent;
}

static wpx_status choose_type(wpx_tiff_page *page) {
    unsigned bits = page->bits;
    bool is_whole = bits == 8 || bits == 16 || bits == 24 || bits == 32 || bits == 64;
    if (page->sample_format == SAMPLEFORMAT_VOID)
        page->sample_format = SAMPLEFORMAT_UINT;
    page->type = WPX_TYPE_F32;
    if (page->sample_format == SAMPLEFORMAT_UINT && bits >= 1 && bits <= 16) {
        page->type = bits > 8 ? WPX_TYPE_U16 : WPX_TYPE_U8;
        return WPX_OK;
    }
    if (page->sample_format > SAMPLEFORMAT_IEEEFP)
        return WPX_FAIL(WPX_ERROR_FILE, "TIFF with complex samples" UNSUPPORTED);
    bool is_float = page->sample_format == SAMPLEFORMAT_IEEEFP;
    if (!is_whole || (is_float && bits % 16 != 0))
        return WPX_FAIL(WPX_ERROR_FILE, "TIFF with %u-bit %s" UNSUPPORTED, bits,
                        is_float ? "floats" : "integers of this kind");
    return WPX_OK;
}

static wpx_status refuse_colours(unsigned photometric) {
    static const struct {
        unsigned photometric;
        const char *name;
    } names[] = {
        {PHOTOMETRIC_CIELAB, "Lab"},
        {PHOTOMETRIC_ICCLAB, "Lab"},
        {PHOTOMETRIC_ITULAB, "Lab"},
        {PHOTOMETRIC_LOGL, "LogL"},
        {PHOTOMETRIC_LOGLUV, "LogLuv"},
        {PHOTOMETRIC_CFA, "a sensor's mosaic"},
        {PHOTOMETRIC_SEPARATED, "inks other than CMYK"},
    };
    for (size_t i = 0; i < sizeof names / sizeof *names; i++)
        if (names[i].photometric == photometric)
            return WPX_FAIL(WPX_ERROR_FILE, "TIFF in %s" UNSUPPORTED ": convert it to RGB",
                            names[i].name);
    return WPX_FAIL(WPX_ERROR_FILE, "TIFF with the photometric interpretation %u" UNSUPPORTED,
                    photometric);
}

static wpx_status describe_ycbcr(wpx_tiff *tiff, wpx_tiff_page *page) {
    page->was_ycbcr = true;
    if (page->bits != 8 || page->type != WPX_TYPE_U8 || page->samples != 3)
        return WPX_FAIL(WPX_ERROR_FILE, "TIFF in YCbCr is supported only as three 8-bit samples");
    if (page->compression == COMPRESSION_JPEG && !page->planar)
        return wpx_tiff_check(tiff,
                              TIFFSetField(tiff->lib, TIFFTAG_JPEGCOLORMODE, JPEGCOLORMODE_RGB));
    page->colours = WPX_TIFF_YCBCR;
    TIFFGetFieldDefaulted(tiff->lib, TIFFTAG_YCBCRSUBSAMPLING, &page->block_width,
                          &page->block_height);
    unsigned across = page->block_width;
    unsigned down = page->block_height;
    if (across < 1 || across == 3 || across > 4 || down < 1 || down == 3 || down > 4 ||
        (page->planar && across * down > 1))
        return WPX_FAIL(WPX_ERROR_FILE, "%sTIFF in YCbCr subsampled by %ux%u" UNSUPPORTED,
                        page->planar ? "planar " : "", across, down);
    return WPX_OK;
}

/* Also gives how many of a pixel's samples are its colour. */
static wpx_status describe_colours(wpx_tiff *tiff, wpx_tiff_page *page, int *count) {
    bool is_fax = wpx_tiff_is_fax(page);
    uint16_t usual = page->samples >= 3 ? PHOTOMETRIC_RGB
                     : is_fax           ? PHOTOMETRIC_MINISWHITE
                                        : PHOTOMETRIC_MINISBLACK;
    uint16_t photometric = short_tag(tiff->lib, TIFFTAG_PHOTOMETRIC, usual);
    *count = 1;
    switch (photometric) {
    case PHOTOMETRIC_MINISBLACK:
    case PHOTOMETRIC_MASK:
        return WPX_OK;
    case PHOTOMETRIC_MINISWHITE:
        page->colours = WPX_TIFF_MIN_IS_WHITE;
        return WPX_OK;
    case PHOTOMETRIC_PALETTE:
        page->colours = WPX_TIFF_PALETTE;
        return WPX_OK;
    case PHOTOMETRIC_RGB:
        *count = 3;
        return WPX_OK;
    case PHOTOMETRIC_YCBCR:
        *count = 3;
        return describe_ycbcr(tiff, page);
    case PHOTOMETRIC_SEPARATED:
        page->colours = WPX_TIFF_CMYK;
        *count = 4;
        if (page->samples >= 4 && short_tag(tiff->lib, TIFFTAG_INKSET, INKSET_CMYK) == INKSET_CMYK)
            return WPX_OK;
        return refuse_colours(photometric);
    default:
        return refuse_colours(photometric);
    }
}

static wpx_status describe_extras(const wpx_tiff *tiff, wpx_tiff_page *page, int colours) {
    TIFF *lib = tiff->lib;
    uint16_t listed = 0;
    const uint16_t *kinds = NULL;
    TIFFGetFieldDefaulted(lib, TIFFTAG_EXTRASAMPLES, &listed, &kinds);
    if (listed > 0 && !kinds)
        return WPX_TIFF_OUT_OF_MEMORY;
    int first_alpha = page->samples;
    for (int i = listed - 1; i >= 0; i--)
        if (kinds[i] != EXTRASAMPLE_UNSPECIFIED)
            first_alpha = page->samples - listed + i;
    if (page->samples < colours || first_alpha < colours)
        return WPX_FAIL(WPX_ERROR_FILE, "cannot decode TIFF: a pixel has too few colour samples");
    /* Scientific files call every band grey. */
    page->are_bands = colours == 1 && page->colours == WPX_TIFF_PLAIN && first_alpha >= 3;
    if (page->are_bands)
        colours = 3;
    if (page->samples > colours + 1)
        return WPX_FAIL(
            WPX_ERROR_FILE,
            "TIFF with %u channels" UNSUPPORTED
            ": only grey or colour, and one more. Pick up to four first, as gdal_translate -b does",
            page->samples);
    page->extra = page->samples > colours;
    page->alpha = first_alpha < page->samples;
    page->premultiplied = page->alpha && kinds[listed - 1] == EXTRASAMPLE_ASSOCALPHA;
    /* OpenCV writes RGBA without the tag, and others read it so. */
    if (page->extra && colours == 3 && !page->are_bands &&
        !wpx_find_entry(&tiff->directory, TIFFTAG_EXTRASAMPLES).tag) {
        page->alpha = true;
        wpx_add_notice("a fourth channel that the file does not describe was taken as alpha");
    }
    return WPX_OK;
}

static wpx_status check_storage(TIFF *lib, const wpx_tiff_page *page) {
    uint32_t depth = 1;
    if (TIFFGetField(lib, TIFFTAG_IMAGEDEPTH, &depth) && depth != 1)
        return WPX_FAIL(WPX_ERROR_FILE, "a TIFF volume" UNSUPPORTED ": save its slices as pages");
    /* libtiff guesses at the layout of these, and cannot tell when it is wrong. */
    if (page->compression == COMPRESSION_OJPEG)
        return WPX_FAIL(WPX_ERROR_FILE, "TIFF with old-style JPEG compression" UNSUPPORTED);
    if (!TIFFIsCODECConfigured(page->compression))
        return WPX_FAIL(WPX_ERROR_FILE, "TIFF with the compression %u" UNSUPPORTED " by libtiff",
                        page->compression);
    return WPX_OK;
}

wpx_status wpx_tiff_describe(wpx_tiff *tiff, const wpx_decoding *decoding, wpx_tiff_page *page) {
    TIFF *lib = tiff->lib;
    *page =
        (wpx_tiff_page){.samples = short_tag(lib, TIFFTAG_SAMPLESPERPIXEL, 1),
                        .bits = short_tag(lib, TIFFTAG_BITSPERSAMPLE, 1),
                        .sample_format = short_tag(lib, TIFFTAG_SAMPLEFORMAT, SAMPLEFORMAT_UINT),
                        .compression = short_tag(lib, TIFFTAG_COMPRESSION, COMPRESSION_NONE),
                        .block_width = 1,
                        .block_height = 1};
    page->planar =
        page->samples > 1 && short_tag(lib, TIFFTAG_PLANARCONFIG, 0) == PLANARCONFIG_SEPARATE;
    TIFFGetField(lib, TIFFTAG_IMAGEWIDTH, &page->width);
    TIFFGetField(lib, TIFFTAG_IMAGELENGTH, &page->height);
    WPX_TRY(wpx_check_file_dimensions(decoding->params.max_pixels, page->width, page->height));
    WPX_TRY(check_storage(lib, page));
    WPX_TRY(choose_type(page));
    int colours = 0;
    WPX_TRY(describe_colours(tiff, page, &colours));
    /* Such samples have no agreed white to count down from. */
    if (page->type == WPX_TYPE_F32 && page->colours != WPX_TIFF_PLAIN)
        return WPX_FAIL(WPX_ERROR_FILE, "TIFF in min-is-white, a palette or CMYK is supported only "
                                        "with unsigned samples of up to 16 bits");
    return describe_extras(tiff, page, colours);
}
