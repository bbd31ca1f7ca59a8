/* Sorts a PNG's ancillary chunks by what they are for. They are kept byte for byte, since libpng
 * would correct or drop those that it knows. */
#include <stdlib.h>

#include "io/metadata/metadata.h"
#include "io/metadata/tags.h"
#include "io/png/codec.h"
#include "io/png/shared.h"

#define BYTES_AROUND_DATA 12 /* the length, the name and the checksum */
#define SAFE_TO_COPY 0x20    /* in the name's last letter */
#define ROUNDING 10          /* of numbers that count hundred-thousandths */

static bool has_numbers(wpx_bytes data, const long *numbers, size_t count) {
    for (size_t i = 0; i < count; i++)
        if (labs((long)wpx_number_at(data, 4 * i, 4, true) - numbers[i]) > ROUNDING)
            return false;
    return true;
}

static bool says_srgb(wpx_item chunk) {
    static const long gamma[] = {45455};
    static const long primaries[] = {31270, 32900, 64000, 33000, 30000, 60000, 15000, 6000};
    return wpx_is_chunk(chunk, "sRGB ") ||
           (wpx_is_chunk(chunk, "gAMA ") && has_numbers(chunk.bytes, gamma, 1)) ||
           (wpx_is_chunk(chunk, "cHRM ") && has_numbers(chunk.bytes, primaries, 8)) ||
           (wpx_is_chunk(chunk, "cICP ") && wpx_after(chunk.bytes, "\1\15\0\1", 4).data);
}

static wpx_chunk_class class_of(wpx_item chunk) {
    if (says_srgb(chunk))
        return WPX_CHUNK_SRGB;
    if (wpx_is_chunk(chunk, "gAMA cHRM "))
        return WPX_CHUNK_COLOUR;
    if (wpx_is_chunk(chunk, "cICP mDCV mDCv cLLI cLLi "))
        return WPX_CHUNK_VIDEO;
    if (wpx_is_chunk(chunk, "sCAL pCAL "))
        return WPX_CHUNK_CALIBRATION;
    if (wpx_is_chunk(chunk, "sBIT bKGD hIST "))
        return WPX_CHUNK_OF_SAMPLES;
    return wpx_is_chunk(chunk, "tIME ") ? WPX_CHUNK_CREDIT : WPX_CHUNK_OTHER;
}

static void add_as_tag(wpx_decoding *decoding, wpx_item chunk) {
    wpx_item tag = {.kind = WPX_ITEM_CHUNK_AS_TAG};
    const uint8_t *time = wpx_slice(chunk.bytes, 2, 5).data;
    const uint16_t srgb = 1;
    char text[32];
    if (wpx_is_chunk(chunk, "sRGB ")) {
        tag = (wpx_item){tag.kind,
                         TIFF_SHORT,
                         WPX_IN_EXIF + EXIFTAG_COLORSPACE,
                         {(const uint8_t *)&srgb, sizeof srgb}};
    } else if (wpx_is_chunk(chunk, "tIME ") && time) {
        (void)snprintf(text, sizeof text, "%04u:%02u:%02u %02u:%02u:%02u",
                       (uint16_t)wpx_number_at(chunk.bytes, 0, 2, true), time[0], time[1], time[2],
                       time[3], time[4]);
        tag = (wpx_item){
            tag.kind, TIFF_ASCII, TIFFTAG_DATETIME, {(const uint8_t *)text, strlen(text) + 1}};
    }
    if (tag.key)
        wpx_add_item(&decoding->items, tag);
}

static void read_other(wpx_decoding *decoding, wpx_item chunk) {
    chunk.type = class_of(chunk);
    if (chunk.type == WPX_CHUNK_OTHER && !(chunk.key & SAFE_TO_COPY) &&
        !wpx_is_chunk(chunk, "sPLT sTER ")) {
        decoding->source.losses |= WPX_LOSS_UNMOVABLE;
        return;
    }
    decoding->source.has_colour_space |= chunk.type == WPX_CHUNK_SRGB ||
                                         chunk.type == WPX_CHUNK_COLOUR ||
                                         chunk.type == WPX_CHUNK_VIDEO;
    wpx_add_item(&decoding->items, chunk);
    add_as_tag(decoding, chunk);
}

static void read_chunk(wpx_decoding *decoding, wpx_item chunk) {
    /* Some writers leave in what starts JPEG's marker. */
    wpx_bytes unprefixed = wpx_after(chunk.bytes, "Exif\0", sizeof "Exif\0");
    /* Apple's iDOT only helps to decode the pixels in parallel. */
    if (wpx_is_chunk(chunk, "IHDR IDAT IEND tRNS iCCP pHYs fcTL fdAT iDOT ") ||
        (wpx_is_chunk(chunk, "PLTE ") && decoding->source.has_palette))
        return;
    if (wpx_is_chunk(chunk, "acTL "))
        decoding->source.has_unread_pictures = true;
    else if (wpx_is_chunk(chunk, "eXIf "))
        wpx_read_exif(decoding, unprefixed.data ? unprefixed : chunk.bytes);
    else if (wpx_is_chunk(chunk, "tEXt zTXt iTXt "))
        wpx_read_png_text(decoding, chunk);
    else
        read_other(decoding, chunk);
}

static void read_resolution(wpx_decoding *decoding, wpx_bytes data) {
    bool is_metric = wpx_number_at(data, 8, 1, true) == PNG_RESOLUTION_METER;
    wpx_add_resolution(&decoding->items, (uint32_t)wpx_number_at(data, 0, 4, true),
                       (uint32_t)wpx_number_at(data, 4, 4, true), is_metric ? 100 : 1,
                       is_metric ? RESUNIT_CENTIMETER : RESUNIT_NONE);
}

/* Takes the first chunk off *rest. Returns false for the one that ends the file. */
static bool next_chunk(wpx_bytes *rest, wpx_item *chunk) {
    uint64_t size = wpx_number_at(*rest, 0, 4, true);
    *chunk = (wpx_item){WPX_ITEM_PNG_CHUNK, 0, (uint32_t)wpx_number_at(*rest, 4, 4, true),
                        wpx_slice(*rest, 8, size)};
    *rest = wpx_slice(*rest, size + BYTES_AROUND_DATA, rest->size - size - BYTES_AROUND_DATA);
    return rest->data && !wpx_is_chunk(*chunk, "IEND ");
}

/* A video tool writes its frames one after another. */
wpx_status wpx_find_png_pages(wpx_pages *pages) {
    wpx_bytes file = pages->file;
    size_t start = 0;
    do {
        wpx_add_page(pages, start);
        start += WPX_SIGNATURE_BYTES;
        wpx_bytes rest = wpx_slice(file, start, file.size - start);
        for (wpx_item chunk; next_chunk(&rest, &chunk);)
            continue;
        start = wpx_find_next_picture(file, file.size - rest.size, "\x89PNG");
    } while (start && pages->count < INT32_MAX);
    return WPX_OK;
}

void wpx_read_png_chunks(wpx_decoding *decoding) {
    wpx_bytes file = wpx_page_bytes(decoding);
    wpx_bytes chunks = wpx_slice(file, WPX_SIGNATURE_BYTES, file.size - WPX_SIGNATURE_BYTES);
    /* These two come first, so that they count in place of what EXIF or a text says. */
    wpx_bytes rest = chunks;
    for (wpx_item chunk; next_chunk(&rest, &chunk);)
        if (wpx_is_chunk(chunk, "pHYs "))
            read_resolution(decoding, chunk.bytes);
    for (int is_exif = 1; is_exif >= 0; is_exif--) {
        rest = chunks;
        for (wpx_item chunk; next_chunk(&rest, &chunk);)
            if (wpx_is_chunk(chunk, "eXIf ") == is_exif)
                read_chunk(decoding, chunk);
    }
    if (!wpx_is_padding(rest))
        decoding->source.losses |= WPX_LOSS_TRAILER;
    if (decoding->source.has_unread_pictures) {
        decoding->source.losses |= WPX_LOSS_FRAMES;
        wpx_add_notice("only the animation's still picture was read");
    }
}
