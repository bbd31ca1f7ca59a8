/* PNG's text chunks: credits, XMP, and the blocks that ImageMagick writes in hexadecimal. */
#include <ctype.h>
#include <locale.h>
#include <stdlib.h>
#include <time.h>

#define ZLIB_CONST
#include <zlib.h>

#include "io/metadata/metadata.h"
#include "io/metadata/tags.h"
#include "io/png/shared.h"

/* A small file could otherwise fill the memory with text. */
#define MAX_ITEM_BYTES (64 << 20)
#define INFLATE_STEP 4096

static const struct {
    const char *keyword;
    uint32_t tag;
    wpx_chunk_class class;
} keywords[] = {
    {"Author", TIFFTAG_ARTIST, WPX_CHUNK_CREDIT},
    {"Artist", TIFFTAG_ARTIST, WPX_CHUNK_CREDIT},
    {"Copyright", TIFFTAG_COPYRIGHT, WPX_CHUNK_CREDIT},
    {"Creation Time", WPX_IN_EXIF + EXIFTAG_DATETIMEORIGINAL, WPX_CHUNK_CREDIT},
    {"Title", TIFFTAG_DOCUMENTNAME, WPX_CHUNK_TAGGED},
    {"Description", TIFFTAG_IMAGEDESCRIPTION, WPX_CHUNK_TAGGED},
    {"Software", TIFFTAG_SOFTWARE, WPX_CHUNK_TAGGED},
};

static wpx_bytes after_nul(wpx_bytes bytes) {
    const uint8_t *nul = bytes.data ? memchr(bytes.data, 0, bytes.size) : NULL;
    return nul ? (wpx_bytes){nul + 1, bytes.size - (size_t)(nul + 1 - bytes.data)} : (wpx_bytes){0};
}

static bool inflate_text(wpx_bytes compressed, size_t room, wpx_buffer *text) {
    z_stream stream = {.next_in = compressed.data, .avail_in = (uInt)compressed.size};
    int result = inflateInit(&stream);
    while (result == Z_OK && text->size < room) {
        stream.next_out = wpx_extend(text, INFLATE_STEP);
        stream.avail_out = INFLATE_STEP;
        result = stream.next_out ? inflate(&stream, Z_NO_FLUSH) : Z_MEM_ERROR;
        text->size = stream.total_out;
    }
    inflateEnd(&stream);
    text->failed |= result == Z_MEM_ERROR;
    return result == Z_STREAM_END;
}

/* After its keyword, zTXt has a method, and iTXt a flag, a method, a language and a translation. */
static bool read_text(wpx_item chunk, size_t room, wpx_buffer *text) {
    wpx_bytes rest = after_nul(chunk.bytes);
    bool is_compressed = wpx_is_chunk(chunk, "zTXt ");
    if (wpx_is_chunk(chunk, "iTXt ")) {
        is_compressed = wpx_number_at(rest, 0, 1, true);
        rest = after_nul(after_nul(wpx_slice(rest, 2, rest.size - 2)));
    } else if (is_compressed) {
        rest = wpx_slice(rest, 1, rest.size - 1);
    }
    if (!is_compressed)
        wpx_append(text, rest.data, rest.size);
    bool is_sound = rest.data && (!is_compressed || inflate_text(rest, room, text));
    wpx_append_zeros(text, 1);
    text->size -= !text->failed;
    return is_sound && !text->failed;
}

/* PNG suggests the first form, and programs use the others too. */
static void append_date(wpx_buffer *value, const char *text) {
    static const char *const forms[] = {"%a, %d %b %Y %T", "%d %b %Y %T", "%Y:%m:%d %T", "%FT%T",
                                        "%F %T",           "%F",          "%Y:%m:%d"};
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    for (size_t i = 0; i < sizeof forms / sizeof *forms && !value->size; i++) {
        struct tm date = {0};
        if (strptime_l(text, forms[i], &date, plain))
            wpx_append_format(value, "%04d:%02d:%02d %02d:%02d:%02d", date.tm_year + 1900,
                              date.tm_mon + 1, date.tm_mday, date.tm_hour, date.tm_min,
                              date.tm_sec);
    }
    freelocale(plain);
}

/* Tags hold UTF-8, and of the chunks only iTXt does: the others hold Latin-1. Returns false if the
 * tag cannot say the same. */
static bool add_as_tag(wpx_decoding *decoding, wpx_item chunk, uint32_t tag, const char *text) {
    wpx_buffer value = {0};
    bool is_latin = !wpx_is_chunk(chunk, "iTXt ");
    if (tag == WPX_IN_EXIF + EXIFTAG_DATETIMEORIGINAL)
        append_date(&value, text);
    else
        for (const uint8_t *at = (const uint8_t *)text; *at; at++)
            if (is_latin && *at >= 0x80)
                wpx_append_number(&value, 0xc080 | (*at >> 6) << 8 | (*at & 0x3f), 2, true);
            else
                wpx_append(&value, at, 1);
    bool has_value = value.size > 0;
    wpx_append_zeros(&value, 1);
    if (has_value)
        wpx_add_item(&decoding->items,
                     (wpx_item){WPX_ITEM_CHUNK_AS_TAG, TIFF_ASCII, tag, wpx_bytes_of(&value)});
    wpx_release_part(&value, &decoding->items);
    return has_value;
}

/* The text is a name and a length, each on a line, and then the digits. */
static void read_hexadecimal(const char *text, wpx_buffer *block) {
    for (int line = 0; line < 2; line++) {
        text += strspn(text, "\n");
        text += strcspn(text, "\n");
    }
    for (text += strspn(text, " \r\n"); isxdigit((uint8_t)text[0]) && isxdigit((uint8_t)text[1]);) {
        wpx_append_number(block, strtoul((char[]){text[0], text[1], 0}, NULL, 16), 1, true);
        text += 2 + strspn(text + 2, " \r\n");
    }
}

/* Their names are unreliable, so their first bytes decide. Returns false for an unknown one. */
static bool add_block(wpx_decoding *decoding, wpx_bytes block) {
    wpx_bytes exif = wpx_after(block, "Exif\0", sizeof "Exif\0");
    const uint8_t *xmp = block.data ? memchr(block.data, '<', block.size) : NULL;
    if (exif.data || wpx_after(block, "II*", 4).data || wpx_after(block, "MM\0*", 4).data)
        wpx_read_exif(decoding, exif.data ? exif : block);
    else if (wpx_after(block, "8BIM", 4).data)
        wpx_add_bytes(&decoding->items, WPX_ITEM_PHOTOSHOP, block);
    else if (wpx_after(block, "\x1c", 1).data)
        wpx_add_bytes(&decoding->items, WPX_ITEM_IPTC, block);
    else if (xmp && wpx_contains(block, "rdf-syntax-ns"))
        wpx_add_bytes(&decoding->items, WPX_ITEM_XMP,
                      (wpx_bytes){xmp, block.size - (size_t)(xmp - block.data)});
    else
        return false;
    return true;
}

static bool read_raw_profile(wpx_decoding *decoding, const char *text) {
    wpx_buffer block = {0};
    read_hexadecimal(text, &block);
    bool is_known = add_block(decoding, wpx_bytes_of(&block));
    wpx_release_part(&block, &decoding->items);
    return is_known;
}

void wpx_read_png_text(wpx_decoding *decoding, wpx_item chunk) {
    const char *keyword = after_nul(chunk.bytes).data ? (const char *)chunk.bytes.data : "";
    size_t used = decoding->items.size;
    size_t room = used < MAX_ITEM_BYTES ? MAX_ITEM_BYTES - used : 0;
    wpx_buffer text = {0};
    bool is_taken = false;
    if (strcmp(keyword, WPX_PNG_XMP) == 0 && read_text(chunk, room, &text)) {
        wpx_add_bytes(&decoding->items, WPX_ITEM_XMP, wpx_bytes_of(&text));
        is_taken = true;
    } else if (wpx_after(chunk.bytes, WPX_PNG_RAW_PROFILE, strlen(WPX_PNG_RAW_PROFILE)).data &&
               read_text(chunk, room, &text)) {
        is_taken = read_raw_profile(decoding, (const char *)text.data);
    }
    for (size_t i = 0; i < sizeof keywords / sizeof *keywords; i++)
        if (strcasecmp(keyword, keywords[i].keyword) == 0 && read_text(chunk, room, &text) &&
            (add_as_tag(decoding, chunk, keywords[i].tag, (const char *)text.data) ||
             keywords[i].class == WPX_CHUNK_CREDIT))
            chunk.type = keywords[i].class;
    if (!is_taken)
        wpx_add_item(&decoding->items, chunk);
    wpx_release_part(&text, &decoding->items);
}
