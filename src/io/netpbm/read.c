/* Reads Netpbm (P1 to P7) and its float cousin PFM (Pf and PF). */
#include <endian.h>
#include <inttypes.h>
#include <string.h>

#include "base/error.h"
#include "io/common/signatures.h"
#include "io/netpbm/codec.h"

typedef struct cursor {
    const uint8_t *at;
    const uint8_t *end;
    wpx_buffer *comments; /* the items that take them, or NULL */
} cursor;

typedef enum sample_encoding {
    PLAIN_BITS,
    PLAIN_NUMBERS,
    RAW_BITS,
    RAW_NUMBERS,
    FLOATS_LITTLE_ENDIAN,
    FLOATS_BIG_ENDIAN
} sample_encoding;

typedef struct netpbm_header {
    uint32_t width;
    uint32_t height;
    uint32_t channels;
    uint32_t maxval;
    sample_encoding encoding;
    wpx_bytes word; /* PAM's tuple type, or PFM's scale without its sign */
} netpbm_header;

static bool is_space(uint8_t byte) {
    return byte == ' ' || (byte >= '\t' && byte <= '\r');
}

static void skip_line(cursor *text) {
    while (text->at < text->end && *text->at != '\n' && *text->at != '\r')
        text->at++;
}

static void skip_comment(cursor *text) {
    const uint8_t *start = text->at + 1;
    skip_line(text);
    start += start < text->at && *start == ' ';
    if (text->comments)
        wpx_add_bytes(text->comments, WPX_ITEM_COMMENT,
                      (wpx_bytes){start, (size_t)(text->at - start)});
}

static wpx_status skip_to_token(cursor *text) {
    while (text->at < text->end) {
        if (*text->at == '#')
            skip_comment(text);
        else if (is_space(*text->at))
            text->at++;
        else
            return WPX_OK;
    }
    return WPX_FAIL(WPX_ERROR_FILE, WPX_TRUNCATED);
}

static wpx_status read_token(cursor *text, wpx_bytes *token) {
    WPX_TRY(skip_to_token(text));
    token->data = text->at;
    while (text->at < text->end && !is_space(*text->at) && *text->at != '#')
        text->at++;
    token->size = (size_t)(text->at - token->data);
    return WPX_OK;
}

static bool token_is(wpx_bytes token, const char *word) {
    return token.size == strlen(word) && memcmp(token.data, word, token.size) == 0;
}

static wpx_status refuse_token(wpx_bytes token, const char *what, const char *expected) {
    /* The token may be binary, which a terminal should not be sent. */
    char shown[24] = {0};
    for (size_t i = 0; i < token.size && i < sizeof shown - 1; i++)
        shown[i] = (char)(token.data[i] > ' ' && token.data[i] <= '~' ? token.data[i] : '?');
    return WPX_FAIL(WPX_ERROR_FILE, "%s is '%s', which is not %s", what, shown, expected);
}

static wpx_status read_number(cursor *text, const char *what, uint32_t *number) {
    wpx_bytes token;
    WPX_TRY(read_token(text, &token));
    uint64_t value = 0;
    for (size_t i = 0; i < token.size; i++) {
        unsigned digit = token.data[i] - (unsigned)'0';
        value = value * 10 + digit;
        if (digit > 9 || value > UINT32_MAX)
            return refuse_token(token, what, "a whole number within the limit");
    }
    *number = (uint32_t)value;
    return WPX_OK;
}

/* The scale's sign gives the byte order. It is not parsed with strtod, whose
 * decimal point follows the locale. */
static wpx_status read_float_order(cursor *text, netpbm_header *header) {
    wpx_bytes token;
    WPX_TRY(read_token(text, &token));
    bool is_numeric = true;
    bool is_zero = true;
    for (size_t i = 0; i < token.size; i++) {
        is_numeric &= token.data[i] != '\0' && strchr("0123456789+-.eE", token.data[i]) != NULL;
        is_zero &= token.data[i] < '1' || token.data[i] > '9';
    }
    if (!is_numeric || is_zero)
        return refuse_token(token, "the scale", "a positive or negative number");
    header->encoding = token.data[0] == '-' ? FLOATS_LITTLE_ENDIAN : FLOATS_BIG_ENDIAN;
    size_t sign = token.data[0] == '-' || token.data[0] == '+';
    header->word = wpx_slice(token, sign, token.size - sign);
    return WPX_OK;
}

/* Four inks would pass for RGB and a band. */
static wpx_status read_tuple_type(cursor *text, netpbm_header *header) {
    while (text->at < text->end && (*text->at == ' ' || *text->at == '\t'))
        text->at++;
    const uint8_t *start = text->at;
    skip_line(text);
    header->word = (wpx_bytes){start, (size_t)(text->at - start)};
    if (wpx_contains(header->word, "CMYK"))
        return WPX_FAIL(WPX_ERROR_FILE, "PAM in CMYK is not supported: convert it to RGB");
    return WPX_OK;
}

static wpx_status read_pam_field(cursor *text, wpx_bytes key, netpbm_header *header) {
    if (token_is(key, "WIDTH"))
        return read_number(text, "the width", &header->width);
    if (token_is(key, "HEIGHT"))
        return read_number(text, "the height", &header->height);
    if (token_is(key, "DEPTH"))
        return read_number(text, "the depth", &header->channels);
    if (token_is(key, "MAXVAL"))
        return read_number(text, "the maxval", &header->maxval);
    if (token_is(key, "TUPLTYPE"))
        return read_tuple_type(text, header);
    return refuse_token(key, "a header line", "WIDTH, HEIGHT, DEPTH, MAXVAL, TUPLTYPE or ENDHDR");
}

static wpx_status read_pam_header(cursor *text, netpbm_header *header) {
    header->encoding = RAW_NUMBERS;
    for (;;) {
        wpx_bytes key;
        WPX_TRY(read_token(text, &key));
        if (text->at == text->end)
            return WPX_FAIL(WPX_ERROR_FILE, WPX_TRUNCATED);
        if (token_is(key, "ENDHDR"))
            break;
        WPX_TRY(read_pam_field(text, key, header));
    }
    while (text->at < text->end && *text->at != '\n')
        text->at++;
    return WPX_OK;
}

static wpx_status read_classic_header(cursor *text, uint8_t kind, netpbm_header *header) {
    header->channels = kind == '3' || kind == '6' || kind == 'F' ? 3 : 1;
    header->maxval = 1;
    WPX_TRY(read_number(text, "the width", &header->width));
    WPX_TRY(read_number(text, "the height", &header->height));
    if (kind == 'f' || kind == 'F')
        return read_float_order(text, header);
    if (kind == '1' || kind == '4') {
        header->encoding = kind == '1' ? PLAIN_BITS : RAW_BITS;
        return WPX_OK;
    }
    header->encoding = kind <= '3' ? PLAIN_NUMBERS : RAW_NUMBERS;
    return read_number(text, "the maxval", &header->maxval);
}

static wpx_status read_header(cursor *text, netpbm_header *header) {
    uint8_t kind = text->at[1];
    text->at += 2;
    WPX_TRY(kind == '7' ? read_pam_header(text, header) : read_classic_header(text, kind, header));
    /* Exactly one byte of white space ends the header: the next may be a pixel that looks like it.
     */
    if (text->at < text->end && *text->at == '#')
        skip_comment(text);
    if (text->at < text->end)
        text->at++;
    if (header->channels < 1 || header->channels > 4)
        return WPX_FAIL(WPX_ERROR_FILE, "the depth is %u, and 1 to 4 channels are supported",
                        header->channels);
    if (header->maxval < 1 || header->maxval > UINT16_MAX)
        return WPX_FAIL(WPX_ERROR_FILE, "the maxval is %u, which is not from 1 to 65535",
                        header->maxval);
    return WPX_OK;
}

static wpx_format format_of(const netpbm_header *header) {
    wpx_type type = header->maxval > UINT8_MAX ? WPX_TYPE_U16 : WPX_TYPE_U8;
    if (header->encoding == FLOATS_LITTLE_ENDIAN || header->encoding == FLOATS_BIG_ENDIAN)
        type = WPX_TYPE_F32;
    return wpx_format_make(type, (int32_t)header->channels);
}

/* The fewest bytes that can hold the pixels. */
static uint64_t least_raster_bytes(const netpbm_header *header) {
    uint64_t pixels = (uint64_t)header->width * header->height;
    switch (header->encoding) {
    case PLAIN_BITS:
        return pixels;
    case PLAIN_NUMBERS:
        return 2 * pixels * header->channels - 1;
    case RAW_BITS:
        return ((uint64_t)header->width + 7) / 8 * header->height;
    default:
        return pixels * (uint64_t)wpx_format_pixel_bytes(format_of(header));
    }
}

/* In both kinds of bitmap, 1 is black. */
static wpx_status read_plain_bits(cursor *text, uint8_t *samples, size_t count) {
    for (size_t i = 0; i < count; i++, text->at++) {
        WPX_TRY(skip_to_token(text));
        if (*text->at != '0' && *text->at != '1')
            return refuse_token((wpx_bytes){text->at, 1}, "a pixel", "0 or 1");
        samples[i] = *text->at == '1' ? 0 : UINT8_MAX;
    }
    return WPX_OK;
}

static void read_raw_bits(const uint8_t *bits, const wpx_image *image) {
    for (int32_t y = 0; y < image->height; y++, bits += (image->width + 7) / 8) {
        uint8_t *row = wpx_file_row(image, y);
        for (int32_t x = 0; x < image->width; x++)
            row[x] = bits[x / 8] & (0x80 >> x % 8) ? 0 : UINT8_MAX;
    }
}

/* PFM stores the bottom row first. */
static void read_floats(const uint8_t *bytes, const netpbm_header *header, const wpx_image *image) {
    size_t count = (size_t)header->width * header->channels;
    for (int32_t y = image->height - 1; y >= 0; y--) {
        uint8_t *row = wpx_file_row(image, y);
        for (size_t i = 0; i < count; i++, bytes += 4) {
            uint32_t bits;
            memcpy(&bits, bytes, sizeof bits);
            bits = header->encoding == FLOATS_BIG_ENDIAN ? be32toh(bits) : le32toh(bits);
            memcpy(row + i * sizeof bits, &bits, sizeof bits);
        }
    }
}

static wpx_status read_numbers(cursor *text, const netpbm_header *header, bool scaled,
                               void *samples, size_t count) {
    uint32_t maxval = header->maxval;
    bool wide = maxval > UINT8_MAX;
    uint32_t white = wide ? UINT16_MAX : UINT8_MAX;
    if (header->encoding == RAW_NUMBERS && maxval == UINT8_MAX) {
        memcpy(samples, text->at, count);
        return WPX_OK;
    }
    for (size_t i = 0; i < count; i++) {
        uint32_t value = 0;
        if (header->encoding == PLAIN_NUMBERS)
            WPX_TRY(read_number(text, "a sample", &value));
        else
            for (int byte = 0; byte <= wide; byte++)
                value = value << 8 | *text->at++;
        if (value > maxval)
            return WPX_FAIL(WPX_ERROR_FILE, "a sample is %u, above the maxval %u", value, maxval);
        if (scaled && maxval != white)
            value = (value * white + maxval / 2) / maxval;
        if (wide)
            ((uint16_t *)samples)[i] = (uint16_t)value;
        else
            ((uint8_t *)samples)[i] = (uint8_t)value;
    }
    return WPX_OK;
}

/* Leaves the cursor at the pixels, which are all there. */
static wpx_status open_picture(cursor *text, int64_t max_pixels, netpbm_header *header) {
    *header = (netpbm_header){0};
    WPX_TRY(read_header(text, header));
    WPX_TRY(wpx_check_file_dimensions(max_pixels, header->width, header->height));
    uint64_t needed = least_raster_bytes(header);
    uint64_t present = (uint64_t)(text->end - text->at);
    if (needed > present)
        return WPX_FAIL(WPX_ERROR_FILE,
                        WPX_TRUNCATED ": %ux%u pixels need %" PRIu64 " bytes, and it has %" PRIu64,
                        header->width, header->height, needed, present);
    return WPX_OK;
}

/* Raw pictures may follow each other, as the frames from a video decoder do. */
static bool skip_to_next_picture(cursor *text, const netpbm_header *header) {
    text->at += least_raster_bytes(header);
    while (text->at < text->end && is_space(*text->at))
        text->at++;
    return text->end - text->at > 2 && text->at[0] == 'P' && text->at[1] != '\0' &&
           strchr("1234567fF", text->at[1]) && is_space(text->at[2]);
}

static bool is_plain(const netpbm_header *header) {
    return header->encoding == PLAIN_BITS || header->encoding == PLAIN_NUMBERS;
}

/* A page whose header is damaged is the last one, and loading it tells what is wrong. */
wpx_status wpx_find_netpbm_pages(wpx_pages *pages) {
    wpx_bytes file = pages->file;
    cursor text = {file.data, file.data + file.size, NULL};
    netpbm_header header;
    do {
        wpx_add_page(pages, (uint64_t)(text.at - file.data));
        if (open_picture(&text, INT64_MAX, &header) != WPX_OK || is_plain(&header))
            return WPX_OK;
    } while (skip_to_next_picture(&text, &header) && pages->count < INT32_MAX);
    if (!wpx_is_padding((wpx_bytes){text.at, (size_t)(text.end - text.at)}))
        pages->losses |= WPX_LOSS_TRAILER;
    return WPX_OK;
}

/* Without a tuple type, other programs take the last of 2 or 4 channels as alpha too. */
static void describe(const netpbm_header *header, wpx_decoding *decoding) {
    bool is_float = wpx_format_type(format_of(header)) == WPX_TYPE_F32;
    decoding->source.maxval = is_float ? 0 : header->maxval;
    decoding->source.has_alpha =
        header->channels % 2 == 0 && (!header->word.size || wpx_contains(header->word, "ALPHA"));
    wpx_add_bytes(&decoding->items, WPX_ITEM_NETPBM_WORD, header->word);
}

static wpx_status read_raster(cursor *text, const netpbm_header *header, wpx_decoding *decoding) {
    wpx_image *image = &decoding->image;
    /* Host rows are packed, so the samples form one array. */
    WPX_TRY(wpx_image_alloc(NULL, image, header->width, header->height, format_of(header),
                            WPX_MEMORY_HOST));
    size_t count = (size_t)header->width * header->height * header->channels;
    switch (header->encoding) {
    case PLAIN_BITS:
        return read_plain_bits(text, image->data, count);
    case RAW_BITS:
        read_raw_bits(text->at, image);
        return WPX_OK;
    case FLOATS_LITTLE_ENDIAN:
    case FLOATS_BIG_ENDIAN:
        read_floats(text->at, header, image);
        return WPX_OK;
    default:
        return read_numbers(text, header, !decoding->params.raw_numbers, image->data, count);
    }
}

wpx_status wpx_decode_netpbm(wpx_decoding *decoding) {
    wpx_bytes file = decoding->pages->file;
    cursor text = {file.data + wpx_page_offset(decoding->pages, decoding->params.page),
                   file.data + file.size, &decoding->items};
    /* The pages of one file may be of several kinds. */
    const wpx_signature *kind = NULL;
    WPX_TRY(wpx_find_signature((wpx_bytes){text.at, (size_t)(text.end - text.at)}, &kind));
    (void)snprintf(decoding->source.format, sizeof decoding->source.format, "%s", kind->format);
    netpbm_header header;
    WPX_TRY(open_picture(&text, decoding->params.max_pixels, &header));
    describe(&header, decoding);
    WPX_TRY(read_raster(&text, &header, decoding));
    if (is_plain(&header) && !wpx_is_padding((wpx_bytes){text.at, (size_t)(text.end - text.at)}))
        decoding->source.losses |= WPX_LOSS_TRAILER;
    return WPX_OK;
}
