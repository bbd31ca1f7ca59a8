/* Reads a JPEG's metadata, and finds what follows its picture. */
#include "io/jpeg/shared.h"
#include "io/metadata/metadata.h"
#include "io/metadata/previews.h"
#include "io/metadata/tags.h"

#define AFTER(bytes, prefix) wpx_after(bytes, prefix, sizeof(prefix))

#define PICTURES_TAG 0xb002
#define PICTURE_BYTES 16 /* its class and type, its size, its offset, and two links */
#define PREVIEW_CLASS 1
#define GAIN_MAP_CLASS 5

static wpx_bytes bytes_of(jpeg_saved_marker_ptr marker) {
    return (wpx_bytes){marker->data, marker->data_length};
}

/* Phones list a gain map, a depth map or a matte with no class, and name it in its own metadata. */
static bool is_auxiliary(uint64_t class, wpx_bytes trailer) {
    return class == GAIN_MAP_CLASS ||
           (class == 0 &&
            (wpx_contains(trailer, "hdr-gain-map") || wpx_contains(trailer, "iso:ts:21496") ||
             wpx_contains(trailer, "urn:com:apple:photo") || wpx_contains(trailer, "HDRGainMap")));
}

/* Gives the bytes of the previews that a Multi-Picture index lists. */
static uint64_t read_picture_index(wpx_bytes index, wpx_bytes trailer, wpx_decoding *decoding) {
    wpx_directory directory;
    wpx_open_directory(index, 0, &directory);
    wpx_bytes list = wpx_find_entry(&directory, PICTURES_TAG).values;
    uint64_t previews = 0;
    bool is_judged = false;
    for (size_t at = PICTURE_BYTES; at < list.size; at += PICTURE_BYTES) {
        uint64_t class = wpx_number_at(list, at, 4, directory.is_big_endian) >> 16 & 0xff;
        if (class == PREVIEW_CLASS) {
            previews += wpx_number_at(list, at + 4, 4, directory.is_big_endian);
        } else if (!is_judged) {
            is_judged = true;
            decoding->source.losses |= WPX_LOSS_PICTURES;
            decoding->source.has_unread_pictures = !is_auxiliary(class, trailer);
            wpx_add_notice(decoding->source.has_unread_pictures
                               ? "only the first of the JPEG's pictures was read"
                               : "the JPEG's gain map or depth map was not read");
        }
    }
    return previews;
}

/* The writer makes these itself, or they hold a thumbnail or belong to a gain map. */
static bool is_rewritten(jpeg_saved_marker_ptr marker) {
    wpx_bytes bytes = bytes_of(marker);
    return AFTER(bytes, "JFIF").data || AFTER(bytes, "JFXX").data ||
           AFTER(bytes, "ICC_PROFILE").data || AFTER(bytes, "urn:iso:std:iso:ts:21496:-1").data ||
           (marker->marker == JPEG_APP0 + 14 && wpx_after(bytes, "Adobe", strlen("Adobe")).data);
}

static bool is_extended_xmp(jpeg_saved_marker_ptr marker) {
    return AFTER(bytes_of(marker), "http://ns.adobe.com/xmp/extension/").data;
}

static bool is_private(jpeg_saved_marker_ptr marker) {
    wpx_bytes bytes = bytes_of(marker);
    return !is_rewritten(marker) && !AFTER(bytes, WPX_JPEG_EXIF).data &&
           !AFTER(bytes, WPX_JPEG_PHOTOSHOP).data;
}

/* The saved markers are APP0 to APP15 and COM. */
static uint32_t bit_of(jpeg_saved_marker_ptr marker) {
    return 1u << (marker->marker - JPEG_APP0);
}

/* Phones put the unedited picture or its depths there. */
static bool extended_xmp_holds_pictures(j_decompress_ptr decoder) {
    for (jpeg_saved_marker_ptr marker = decoder->marker_list; marker; marker = marker->next)
        if (is_extended_xmp(marker) && (wpx_contains(bytes_of(marker), "/photos/1.0/image/") ||
                                        wpx_contains(bytes_of(marker), "/photos/1.0/depthmap/") ||
                                        wpx_contains(bytes_of(marker), "/xap/1.0/g/img/")))
            return true;
    return false;
}

/* A bit for each code of a private marker that holds a picture. The picture may go on in further
 * markers of that code. */
static uint32_t codes_with_pictures(j_decompress_ptr decoder) {
    uint32_t codes = 0;
    for (jpeg_saved_marker_ptr marker = decoder->marker_list; marker; marker = marker->next)
        if (is_private(marker) && wpx_holds_preview(bytes_of(marker)))
            codes |= bit_of(marker);
    return codes;
}

/* Where JFIF and EXIF disagree, JFIF counts, as in most readers. */
static void read_density(j_decompress_ptr decoder, wpx_decoding *decoding) {
    bool has_unit = decoder->density_unit == 1 || decoder->density_unit == 2;
    if (decoder->saw_JFIF_marker && decoder->X_density && decoder->Y_density &&
        (has_unit || decoder->X_density != decoder->Y_density))
        wpx_add_resolution(&decoding->items, decoder->X_density, decoder->Y_density, 1,
                           has_unit ? RESUNIT_NONE + decoder->density_unit : RESUNIT_NONE);
}

static void read_trailer(wpx_bytes trailer, uint64_t previews, wpx_decoding *decoding) {
    if (decoding->source.losses & WPX_LOSS_PICTURES)
        return;
    /* A preview starts with 0xff, and zeros may come before it. */
    while (trailer.size && trailer.data[0] == 0)
        trailer = wpx_slice(trailer, 1, trailer.size - 1);
    if (trailer.size > previews &&
        !wpx_is_padding(wpx_slice(trailer, previews, trailer.size - previews)))
        decoding->source.losses |= WPX_LOSS_TRAILER;
}

void wpx_read_jpeg_markers(j_decompress_ptr decoder, size_t end, wpx_decoding *decoding) {
    wpx_buffer *items = &decoding->items;
    wpx_buffer resources = {0};
    wpx_bytes file = wpx_page_bytes(decoding);
    wpx_bytes trailer = wpx_slice(file, end, file.size - end);
    wpx_bytes index = {0};
    bool hides_pictures = extended_xmp_holds_pictures(decoder);
    uint32_t picture_codes = codes_with_pictures(decoder);
    decoding->source.losses |= hides_pictures || picture_codes ? WPX_LOSS_PICTURES : 0;
    read_density(decoder, decoding);
    for (jpeg_saved_marker_ptr marker = decoder->marker_list; marker; marker = marker->next) {
        wpx_bytes bytes = bytes_of(marker);
        wpx_bytes resource = AFTER(bytes, WPX_JPEG_PHOTOSHOP);
        if (marker->marker == JPEG_COM)
            wpx_add_bytes(items, WPX_ITEM_COMMENT, bytes);
        else if (marker->marker == JPEG_APP0 + 1 && AFTER(bytes, WPX_JPEG_EXIF).data)
            wpx_read_exif(decoding, AFTER(bytes, WPX_JPEG_EXIF));
        else if (AFTER(bytes, WPX_JPEG_XMP).data)
            wpx_add_bytes(items, WPX_ITEM_XMP, AFTER(bytes, WPX_JPEG_XMP));
        else if (resource.data)
            wpx_append(&resources, resource.data, resource.size);
        else if (AFTER(bytes, "MPF").data)
            index = AFTER(bytes, "MPF");
        else if (!is_rewritten(marker) && !(picture_codes & bit_of(marker)) &&
                 !(hides_pictures && is_extended_xmp(marker)))
            wpx_add_item(items, (wpx_item){WPX_ITEM_JPEG_MARKER, 0, marker->marker, bytes});
    }
    wpx_add_bytes(items, WPX_ITEM_PHOTOSHOP, wpx_bytes_of(&resources));
    wpx_release_part(&resources, items);
    read_trailer(trailer, read_picture_index(index, trailer, decoding), decoding);
}
