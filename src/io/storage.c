/* Takes the pixels back to the numbers that their source stored, where the format allows. */
#include <math.h>
#include <tiff.h>

#include "base/error.h"
#include "io/common/orientation.h"
#include "io/common/palette.h"
#include "io/encode.h"
#include "io/metadata/metadata.h"
#include "io/tiff/words.h"

/* Up to this maxval, rounding a computed sample would ruin the picture. */
#define COARSE_MAXVAL 15

/* Fills encoding->samples, and returns whether every sample fits. */
typedef bool sample_maker(const wpx_encoding *encoding);

/* Data that rounds onto the mark would pass for missing, so it takes the next number. */
static uint32_t keep_off_mark(const wpx_encoding *encoding, uint32_t sample, uint32_t number) {
    if (sample == encoding->nodata ||
        number != wpx_stored_number(&encoding->source, (uint32_t)encoding->nodata))
        return number;
    bool goes_up = number == 0 || (sample > encoding->nodata && number < encoding->source.maxval);
    return goes_up ? number + 1 : number - 1;
}

static bool make_numbers(const wpx_encoding *encoding) {
    const wpx_source *source = &encoding->source;
    const wpx_image *image = &encoding->image;
    wpx_type type = wpx_format_type(image->format);
    size_t channels = (size_t)wpx_format_channels(image->format);
    uint32_t white = wpx_white_of(image->format);
    bool must_be_exact = !source->is_raw && source->maxval <= COARSE_MAXVAL;
    for (int32_t y = 0; y < image->height; y++)
        for (size_t i = 0; i < image->width * channels; i++) {
            uint32_t sample = (uint32_t)wpx_load_sample(wpx_file_row(image, y), i, type);
            uint32_t number = source->is_raw ? sample : wpx_rescale(sample, white, source->maxval);
            if (number > source->maxval ||
                (must_be_exact && wpx_rescale(number, source->maxval, white) != sample))
                return false;
            if (encoding->has_nodata)
                number = keep_off_mark(encoding, sample, number);
            if (source->is_min_white && i % channels == 0)
                number = source->maxval - number;
            wpx_put_integer(wpx_file_row(&encoding->samples, y), i, type, number);
        }
    return true;
}

/* Fits if the pixels of the key's colour are clear, and all others opaque. */
static bool make_keyed(const wpx_encoding *encoding) {
    const wpx_source *source = &encoding->source;
    const wpx_image *image = &encoding->image;
    wpx_bytes key = wpx_source_item(encoding, WPX_ITEM_COLOUR_KEY);
    wpx_type type = wpx_format_type(image->format);
    size_t colours = (size_t)wpx_format_channels(image->format) - 1;
    uint32_t white = wpx_white_of(image->format);
    uint32_t step = source->is_raw ? 1 : white / source->maxval;
    if (key.size != 3 * sizeof(uint16_t) || step == 0)
        return false;
    for (int32_t y = 0; y < image->height; y++)
        for (size_t x = 0; x < (size_t)image->width; x++) {
            const uint8_t *row = wpx_file_row(image, y);
            bool is_key = true;
            for (size_t c = 0; c < colours; c++) {
                uint32_t sample = (uint32_t)wpx_load_sample(row, x * (colours + 1) + c, type);
                if (sample % step || sample / step > source->maxval)
                    return false;
                is_key &= sample / step == (uint32_t)wpx_load_sample(key.data, c, WPX_TYPE_U16);
                wpx_put_integer(wpx_file_row(&encoding->samples, y), x * colours + c, type,
                                sample / step);
            }
            if (wpx_load_sample(row, x * (colours + 1) + colours, type) != (is_key ? 0 : white))
                return false;
        }
    return true;
}

/* Fills encoding->samples from the stored ones in the record, which have `size` bytes a pixel. */
static bool copy_originals(const wpx_encoding *encoding, size_t size) {
    const wpx_source *source = &encoding->source;
    wpx_bytes originals = wpx_source_item(encoding, WPX_ITEM_SAMPLES);
    wpx_placement place;
    if (originals.size / size != (size_t)source->width * (size_t)source->height ||
        !wpx_place_in_source(encoding, &place))
        return false;
    int64_t steps[3];
    for (int i = 0; i < 3; i++)
        steps[i] = (place.column[i] + place.row[i] * place.stored_width) * (int64_t)size;
    for (int64_t y = 0; y < encoding->image.height; y++)
        for (int64_t x = 0; x < encoding->image.width; x++)
            memcpy(wpx_file_row(&encoding->samples, y) + x * size,
                   originals.data + (x * steps[0] + y * steps[1] + steps[2]), size);
    return true;
}

static wpx_type index_type(const wpx_source *source) {
    return source->maxval > UINT8_MAX ? WPX_TYPE_U16 : WPX_TYPE_U8;
}

/* Two indices may have one colour, so they come from the record, and the pixels only confirm them.
 * Raw numbers are the indices themselves. */
static bool make_indices(const wpx_encoding *encoding) {
    const wpx_image *image = &encoding->image;
    wpx_item palette = wpx_find_item(encoding->source_items, WPX_ITEM_PALETTE, 0);
    size_t entry_bytes = palette.type;
    wpx_type type = index_type(&encoding->source);
    bool is_raw = encoding->source.is_raw;
    size_t pixel_bytes = (size_t)wpx_format_pixel_bytes(image->format);
    if (is_raw
            ? image->format != encoding->samples.format
            : entry_bytes != pixel_bytes || !copy_originals(encoding, type == WPX_TYPE_U8 ? 1 : 2))
        return false;
    for (int32_t y = 0; y < image->height; y++) {
        uint8_t *indices = wpx_file_row(&encoding->samples, y);
        const uint8_t *pixels = wpx_file_row(image, y);
        if (is_raw)
            memcpy(indices, pixels, wpx_file_row_bytes(image));
        for (size_t x = 0; x < (size_t)image->width; x++) {
            size_t index = (size_t)wpx_load_sample(indices, x, type);
            if (index > encoding->source.maxval || (index + 1) * entry_bytes > palette.bytes.size ||
                (!is_raw && memcmp(palette.bytes.data + index * entry_bytes,
                                   pixels + x * pixel_bytes, pixel_bytes) != 0))
                return false;
        }
    }
    return true;
}

/* A whole number comes back exactly, although the division at the load rounded it. */
static float stored_alpha(float alpha, double opaque) {
    double whole = round(alpha * opaque);
    return (float)((float)(whole / opaque) == alpha ? whole : alpha * opaque);
}

/* Rounded numbers come from the record, and the others from their floats. */
static bool make_words(const wpx_encoding *encoding) {
    const wpx_source *source = &encoding->source;
    const wpx_image *image = &encoding->image;
    size_t channels = (size_t)wpx_format_channels(image->format);
    unsigned size = source->bits / 8;
    if (source->is_rounded && !copy_originals(encoding, channels * size))
        return false;
    for (int32_t y = 0; y < image->height; y++)
        for (size_t i = 0; i < image->width * channels; i++) {
            uint8_t *word = wpx_file_row(&encoding->samples, y) + i * size;
            float value = wpx_load_sample(wpx_file_row(image, y), i, WPX_TYPE_F32);
            bool is_alpha =
                encoding->has_alpha && source->opaque > 1 && i % channels == channels - 1;
            if (!source->is_rounded)
                wpx_tiff_nearest_word(source->bits, source->sample_format,
                                      is_alpha ? stored_alpha(value, source->opaque) : value, word);
            float again = 0;
            wpx_tiff_word_to_float(source->bits, source->sample_format, word, &again);
            if (is_alpha)
                again = (float)(again / source->opaque);
            if (again != value && !(isnan(again) && isnan(value)))
                return false;
        }
    return true;
}

static wpx_storage storage_of(const wpx_source *source) {
    if (source->has_palette)
        return WPX_STORE_INDICES;
    if (source->has_colour_key && source->maxval)
        return WPX_STORE_KEYED;
    if (source->maxval == 0)
        return source->bits == 0 || wpx_tiff_is_float(source->bits, source->sample_format)
                   ? WPX_STORE_PLAIN
                   : WPX_STORE_WORDS;
    return source->maxval != wpx_white_of(source->pixel_format) || source->is_min_white
               ? WPX_STORE_MAXVAL
               : WPX_STORE_PLAIN;
}

/* Raw numbers need no depth to stay as they are, and one bit is only black and white. */
static bool holds_depth(const wpx_encoding *encoding) {
    const wpx_source *source = &encoding->source;
    unsigned holds = encoding->writer->holds;
    if (source->is_raw || source->is_min_white || source->maxval == 1 || !(holds & WPX_HOLDS_U16))
        return false;
    if (holds & WPX_HOLDS_CHUNKS)
        return source->maxval == 3 || source->maxval == 15;
    return !(holds & WPX_HOLDS_TAGS) || (source->maxval & (source->maxval + 1)) == 0;
}

static bool holds_storage(const wpx_encoding *encoding, wpx_storage storage) {
    if (storage == WPX_STORE_INDICES)
        return wpx_holds_palette(encoding);
    if (encoding->has_source_format)
        return !(encoding->writer->holds & WPX_HOLDS_1_BIT);
    return storage == WPX_STORE_MAXVAL && holds_depth(encoding);
}

/* What can be said without a look at the samples. */
static bool may_fit(const wpx_encoding *encoding, wpx_storage storage) {
    const wpx_source *source = &encoding->source;
    uint32_t changes = encoding->params.changes;
    int32_t channels = wpx_format_channels(encoding->image.format);
    if (changes & WPX_CHANGE_CONVERTED)
        return false;
    /* A TIFF's key is in its metadata. */
    if (storage == WPX_STORE_KEYED &&
        (!encoding->has_alpha || ((encoding->writer->holds & WPX_HOLDS_TAGS) &&
                                  encoding->params.metadata == WPX_METADATA_NONE)))
        return false;
    if (storage == WPX_STORE_INDICES && source->is_raw)
        changes &= ~(uint32_t)WPX_CHANGE_FILTERED;
    if (storage == WPX_STORE_INDICES || storage == WPX_STORE_KEYED)
        return !(changes & (WPX_CHANGE_FILTERED | WPX_CHANGE_REORDERED));
    if (storage == WPX_STORE_WORDS)
        return !(changes & WPX_CHANGE_FILTERED);
    /* PNG has low depths, and TIFF has min-is-white, only for grey. */
    if (((encoding->writer->holds & WPX_HOLDS_CHUNKS) && channels > 1) ||
        (source->is_min_white && channels > 2))
        return false;
    return source->maxval > COARSE_MAXVAL || !(changes & WPX_CHANGE_FILTERED);
}

static wpx_status try_storage(wpx_encoding *encoding, wpx_storage storage) {
    static sample_maker *const makers[] = {[WPX_STORE_MAXVAL] = make_numbers,
                                           [WPX_STORE_INDICES] = make_indices,
                                           [WPX_STORE_KEYED] = make_keyed,
                                           [WPX_STORE_WORDS] = make_words};
    const wpx_image *image = &encoding->image;
    int64_t width = image->width;
    wpx_format format = image->format;
    if (storage == WPX_STORE_INDICES)
        format = wpx_format_make(index_type(&encoding->source), 1);
    if (storage == WPX_STORE_KEYED)
        format = wpx_format_make(wpx_format_type(format), wpx_format_channels(format) - 1);
    if (storage == WPX_STORE_WORDS) {
        width *= wpx_format_channels(image->format) * (encoding->source.bits / 8);
        format = WPX_U8C1;
    }
    WPX_TRY(
        wpx_image_alloc(NULL, &encoding->samples, width, image->height, format, WPX_MEMORY_HOST));
    if (makers[storage](encoding))
        encoding->storage = storage;
    else
        wpx_image_free(&encoding->samples);
    return WPX_OK;
}

static bool is_stored_alike(const wpx_source *one, const wpx_source *other) {
    return one->pixel_format == other->pixel_format && one->maxval == other->maxval &&
           one->bits == other->bits && one->sample_format == other->sample_format &&
           one->has_palette == other->has_palette && one->is_min_white == other->is_min_white;
}

static uint32_t loss_of(const wpx_encoding *encoding, wpx_storage declined) {
    if (declined == WPX_STORE_INDICES)
        return WPX_LOSS_PALETTE;
    if (encoding->source.is_rounded)
        return WPX_LOSS_PRECISION;
    bool is_asked_for = encoding->params.changes & WPX_CHANGE_CONVERTED;
    return declined == WPX_STORE_WORDS && !is_asked_for ? WPX_LOSS_SAMPLE_TYPE : 0;
}

static void note_other_numbers(const wpx_encoding *encoding) {
    const wpx_source *source = &encoding->source;
    if (source->is_raw || (encoding->params.changes & WPX_CHANGE_CONVERTED))
        return;
    uint32_t changes = encoding->params.changes;
    if (source->has_palette)
        wpx_add_notice("the palette's indices became colours%s",
                       !(changes & WPX_CHANGE_FILTERED) ? ": raw_numbers keeps them"
                       : changes & WPX_CHANGE_RESIZED
                           ? ": raw_numbers with the nearest filter keeps them"
                           : "");
    else if (source->maxval > 1 && source->maxval != wpx_white_of(source->pixel_format))
        wpx_add_notice("the stored numbers of 0 to %u were scaled to the full range: raw_numbers "
                       "keeps them",
                       source->maxval);
}

/* GDAL takes 255 for opaque in floats, and other programs 1. */
static double opaque_in_floats(const wpx_encoding *encoding) {
    const wpx_source *source = &encoding->source;
    if (!encoding->has_alpha || wpx_format_type(encoding->image.format) != WPX_TYPE_F32)
        return 1;
    if (source->opaque > 0 && source->sample_format == SAMPLEFORMAT_IEEEFP)
        return source->opaque;
    return wpx_has_geo_tags(encoding->source_items) ? UINT8_MAX : 1;
}

static wpx_status store_plainly(wpx_encoding *encoding) {
    const wpx_image *image = &encoding->image;
    double opaque = opaque_in_floats(encoding);
    if (opaque == 1)
        return wpx_image_crop(image, &encoding->samples, 0, 0, image->width, image->height);
    WPX_TRY(wpx_image_alloc(NULL, &encoding->samples, image->width, image->height, image->format,
                            WPX_MEMORY_HOST));
    size_t channels = (size_t)wpx_format_channels(image->format);
    for (int32_t y = 0; y < image->height; y++) {
        float *row = memcpy(wpx_file_row(&encoding->samples, y), wpx_file_row(image, y),
                            wpx_file_row_bytes(image));
        for (size_t i = channels - 1; i < image->width * channels; i += channels)
            row[i] = stored_alpha(row[i], opaque);
    }
    return WPX_OK;
}

/* Pages that were stored alike stay alike, since readers take only such pages as one stack. */
wpx_status wpx_fit_to_source(wpx_encoding *encoding) {
    wpx_stack_state *stack = encoding->stack;
    wpx_storage wanted = storage_of(&encoding->source);
    if (!holds_storage(encoding, wanted))
        wanted = WPX_STORE_PLAIN;
    bool follows = stack->page > 0 && is_stored_alike(&encoding->source, &stack->first_source);
    if (wanted != WPX_STORE_PLAIN && may_fit(encoding, wanted) &&
        !(follows && stack->first_storage == WPX_STORE_PLAIN))
        WPX_TRY(try_storage(encoding, wanted));
    if (follows && encoding->storage != stack->first_storage) {
        wpx_set_error("page 0 was stored as the source's was, and page %d does not fit that: "
                      "add \"converted\" to the changes of every page",
                      stack->page);
        wpx_set_last_error_parameter("changes");
        return WPX_ERROR_ARGUMENT;
    }
    if (stack->page == 0) {
        stack->first_source = encoding->source;
        stack->first_storage = encoding->storage;
    }
    if (encoding->storage != wanted)
        encoding->losses |= loss_of(encoding, wanted);
    if (encoding->storage != WPX_STORE_PLAIN)
        return WPX_OK;
    note_other_numbers(encoding);
    return store_plainly(encoding);
}
