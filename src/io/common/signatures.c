#include "io/common/signatures.h"

#include "base/error.h"

#define READABLE "PNG, JPEG, TIFF, Netpbm or PFM"
#define SIGNATURE(text) text, sizeof(text) - 1

static const wpx_signature signatures[] = {
    {"PNG", SIGNATURE("\x89PNG"), WPX_FAMILY_PNG},
    {"JPEG", SIGNATURE("\xff\xd8\xff"), WPX_FAMILY_JPEG},
    {"TIFF", SIGNATURE("II*\0"), WPX_FAMILY_TIFF},
    {"TIFF", SIGNATURE("MM\0*"), WPX_FAMILY_TIFF},
    {"TIFF", SIGNATURE("II+\0"), WPX_FAMILY_TIFF},
    {"TIFF", SIGNATURE("MM\0+"), WPX_FAMILY_TIFF},
    {"PBM", SIGNATURE("P1"), WPX_FAMILY_NETPBM},
    {"PGM", SIGNATURE("P2"), WPX_FAMILY_NETPBM},
    {"PPM", SIGNATURE("P3"), WPX_FAMILY_NETPBM},
    {"PBM", SIGNATURE("P4"), WPX_FAMILY_NETPBM},
    {"PGM", SIGNATURE("P5"), WPX_FAMILY_NETPBM},
    {"PPM", SIGNATURE("P6"), WPX_FAMILY_NETPBM},
    {"PAM", SIGNATURE("P7"), WPX_FAMILY_NETPBM},
    {"PFM", SIGNATURE("Pf"), WPX_FAMILY_NETPBM},
    {"PFM", SIGNATURE("PF"), WPX_FAMILY_NETPBM},
    {0},
};

/* Formats that are not read, but often carry the extension of one that is. */
static const struct stranger {
    const char *name;
    size_t offset;
    const char *bytes;
    size_t size;
    bool proves_picture; /* false if other files may start like this too */
} strangers[] = {
    {"WebP", 8, SIGNATURE("WEBP"), true},
    {"AVIF", 4, SIGNATURE("ftypavi"), true},
    {"HEIC", 4, SIGNATURE("ftyphe"), true},
    {"HEIF", 4, SIGNATURE("ftypmif1"), true},
    {"Canon raw", 4, SIGNATURE("ftypcrx "), true},
    {"GIF", 0, SIGNATURE("GIF87a"), true},
    {"GIF", 0, SIGNATURE("GIF89a"), true},
    {"JPEG XL", 0, SIGNATURE("\xff\x0a"), false},
    {"JPEG XL", 4, SIGNATURE("JXL "), true},
    {"JPEG 2000", 4, SIGNATURE("jP  "), true},
    {"JPEG 2000", 0, SIGNATURE("\xff\x4f\xff\x51"), true},
    {"Photoshop", 0, SIGNATURE("8BPS"), true},
    {"OpenEXR", 0, SIGNATURE("v/1\1"), true},
    {"QOI", 0, SIGNATURE("qoif"), true},
    {"PDF", 0, SIGNATURE("%PDF-"), false},
    {"BMP", 0, SIGNATURE("BM"), false},
    {0},
};

static const wpx_signature *signature_of(wpx_bytes start) {
    for (const wpx_signature *row = signatures; row->format; row++)
        if (wpx_after(start, row->bytes, row->size).data)
            return row;
    return NULL;
}

static const struct stranger *stranger_of(wpx_bytes start) {
    for (const struct stranger *row = strangers; row->name; row++)
        if (wpx_after(wpx_slice(start, row->offset, row->size), row->bytes, row->size).data)
            return row;
    return NULL;
}

wpx_status wpx_find_signature(wpx_bytes start, const wpx_signature **found) {
    if (start.size == 0)
        return WPX_FAIL(WPX_ERROR_FILE, "the file is empty");
    *found = signature_of(start);
    if (*found)
        return WPX_OK;
    const struct stranger *other = stranger_of(start);
    if (other)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "the content is not " READABLE
                        " but %s: convert it with another program first",
                        other->name);
    return WPX_FAIL(WPX_ERROR_FILE, "the content is not " READABLE);
}

bool wpx_starts_as_picture(wpx_bytes start) {
    const wpx_signature *found = signature_of(start);
    if (!found || found->family != WPX_FAMILY_NETPBM)
        return found != NULL;
    /* Ordinary text may start as Netpbm does. */
    char text[WPX_TELLING_BYTES + 1] = {0};
    memcpy(text, start.data, start.size < WPX_TELLING_BYTES ? start.size : WPX_TELLING_BYTES);
    const char *word = text + 2 + strspn(text + 2, " \t\r\n");
    return word > text + 2 && strchr(text[1] == '7' ? "#WHDMT" : "#0123456789", *word);
}

bool wpx_starts_as_unreadable_picture(wpx_bytes start) {
    const struct stranger *other = stranger_of(start);
    return other && other->proves_picture;
}

const char *wpx_format_named(const char *name) {
    const wpx_signature *row = signatures;
    while (row->format && strcmp(row->format, name) != 0)
        row++;
    return row->format;
}
