#include "io/sidecars.h"

#include <ctype.h>
#include <limits.h>
#include <stdlib.h>

#include "base/error.h"
#include "io/metadata/parts.h"

#define NODATA "<NoDataValue"

/* What a sidecar speaks of. */
enum {
    OF_PROJECTION = 1,
    OF_PLACES = 2,
    OF_NUMBERS = 4,
    OF_PIXELS = 8,
    OF_MASK = 16
};

/* A suffix follows the whole name, or takes the place of its extension. */
static const struct {
    const char *suffix; /* '<' and '>' are the extension's first and last letters */
    bool follows_extension;
    unsigned subjects; /* 0: its XML says */
} kinds[] = {
    {".<>w", false, OF_PLACES},     {"w", true, OF_PLACES},     {".wld", false, OF_PLACES},
    {".tab", false, OF_PLACES},     {".rpb", false, OF_PLACES}, {"_rpc.txt", false, OF_PLACES},
    {".prj", false, OF_PROJECTION}, {".aux.xml", true, 0},      {".ovr", true, OF_PIXELS},
    {".rrd", false, OF_PIXELS},     {".msk", true, OF_MASK},
};

#define KINDS (sizeof kinds / sizeof *kinds)

typedef struct sidecar {
    char path[PATH_MAX];
    const char *suffix; /* in `path`, from the picture's extension on */
    unsigned subjects;
    wpx_buffer xml; /* the caller frees it */
} sidecar;

static bool is_file(const char *path) {
    struct stat file;
    return stat(path, &file) == 0 && S_ISREG(file.st_mode);
}

static bool exists_in_either_case(char *path, char *suffix) {
    for (int is_upper = 0; is_upper < 2; is_upper++) {
        for (char *c = suffix; *c; c++)
            *c = (char)(is_upper ? toupper((unsigned char)*c) : tolower((unsigned char)*c));
        if (is_file(path))
            return true;
    }
    return false;
}

static bool locate(const char *path, size_t kind, sidecar *found) {
    const char *dot = strrchr(path, '.');
    const char *end = strchr(path, '\0');
    if (!dot || !dot[1] || strchr(dot, '/'))
        dot = end;
    size_t stem = (size_t)((kinds[kind].follows_extension ? end : dot) - path);
    if (stem + strlen(kinds[kind].suffix) >= PATH_MAX ||
        (dot == end && strchr(kinds[kind].suffix, 'w')))
        return false;
    char *suffix = mempcpy(found->path, path, stem);
    memcpy(suffix, kinds[kind].suffix, strlen(kinds[kind].suffix) + 1);
    if (suffix[1] == '<') {
        suffix[1] = dot[1];
        suffix[2] = end[-1];
    }
    found->suffix = found->path + (dot - path);
    return exists_in_either_case(found->path, suffix) && strcmp(found->path, path) != 0;
}

static wpx_status read_xml(sidecar *found) {
    static const struct {
        const char *word;
        unsigned subject;
    } words[] = {
        {"<SRS", OF_PROJECTION},
        {"<GeoTransform", OF_PLACES},
        {"<GCPList", OF_PLACES},
        {"<GeodataXform", OF_PLACES},
        {"\"RPC\"", OF_PLACES},
        {NODATA, OF_NUMBERS},
        {"<Scale", OF_NUMBERS},
        {"<Offset", OF_NUMBERS},
        {"<ColorTable", OF_NUMBERS},
        {"<CategoryNames", OF_NUMBERS},
        {"<GDALRasterAttributeTable", OF_NUMBERS},
        {"NODATA_VALUES", OF_NUMBERS},
        {"STATISTICS_", OF_PIXELS},
        {"<Histograms", OF_PIXELS},
    };
    FILE *stream = wpx_open_for_reading(found->path);
    if (!stream)
        return wpx_name_failure(wpx_fail_errno("cannot read"), found->path);
    char block[4096];
    while (!feof(stream) && !ferror(stream) && !found->xml.failed)
        wpx_append(&found->xml, block, fread(block, 1, sizeof block, stream));
    wpx_status status =
        ferror(stream) ? wpx_fail_errno("cannot read") : wpx_check_buffer(&found->xml);
    (void)fclose(stream);
    for (size_t i = 0; i < sizeof words / sizeof *words; i++)
        found->subjects |=
            wpx_contains(wpx_bytes_of(&found->xml), words[i].word) ? words[i].subject : 0;
    return wpx_name_failure(status, found->path);
}

/* Leaves found->subjects at 0 if there is none. */
static wpx_status find(const char *path, size_t kind, sidecar *found) {
    found->subjects = 0;
    found->xml = (wpx_buffer){0};
    if (!locate(path, kind, found))
        return WPX_OK;
    found->subjects = kinds[kind].subjects;
    return found->subjects ? WPX_OK : read_xml(found);
}

/* Each band has its own element. */
static wpx_status take_nodata(const sidecar *found, wpx_decoding *decoding) {
    char element[128];
    wpx_bytes rest = wpx_bytes_of(&found->xml);
    while (rest.data && wpx_copy_text_after(rest, NODATA, element, sizeof element)) {
        char *value = element + strcspn(element, ">");
        value += *value != '\0';
        value[strcspn(value, "<")] = '\0';
        if (*decoding->nodata && strcmp(decoding->nodata, value) != 0)
            return WPX_FAIL(WPX_ERROR_FILE,
                            "%s gives the bands different nodata values: give them one, as "
                            "gdalwarp -dstnodata does",
                            found->path);
        (void)snprintf(decoding->nodata, sizeof decoding->nodata, "%.63s", value);
        const uint8_t *at = memmem(rest.data, rest.size, NODATA, strlen(NODATA));
        rest = (wpx_bytes){at + 1, rest.size - (size_t)(at + 1 - rest.data)};
    }
    /* This comes before the picture's own tag, and so counts in its place, as in GDAL. */
    if (found->xml.data && *decoding->nodata)
        wpx_add_text_tag(&decoding->items, WPX_TAG_GDAL_NODATA, wpx_text_bytes(decoding->nodata));
    return WPX_OK;
}

static wpx_status take(const sidecar *found, wpx_decoding *decoding) {
    if (found->subjects & (OF_PROJECTION | OF_PLACES | OF_NUMBERS))
        wpx_add_bytes(&decoding->items, WPX_ITEM_SIDECAR, wpx_text_bytes(found->suffix));
    decoding->source.has_map_sidecar |= (found->subjects & OF_PLACES) != 0;
    if (decoding->params.page > 0)
        return WPX_OK;
    if (found->subjects != OF_MASK)
        return take_nodata(found, decoding);
    decoding->source.losses |= WPX_LOSS_MASKS;
    wpx_load_params params = {WPX_PARAMS_INIT(load), .max_pixels = decoding->params.max_pixels};
    wpx_status status = wpx_load(found->path, &decoding->mask, &params, NULL);
    wpx_clear_notice();
    return status;
}

wpx_status wpx_read_sidecars(const char *path, wpx_decoding *decoding) {
    wpx_status status = WPX_OK;
    for (size_t kind = 0; kind < KINDS && status == WPX_OK && !wpx_is_standard_path(path); kind++) {
        sidecar found;
        status = find(path, kind, &found);
        if (status == WPX_OK && found.subjects)
            status = take(&found, decoding);
        free(found.xml.data);
    }
    return status;
}

/* A caller may have painted over pixels without saying so, so a copy of them is always false. */
static bool becomes_false(const sidecar *found, const wpx_encoding *encoding) {
    uint32_t changes = encoding->params.changes;
    bool has_moved = wpx_pixels_moved(encoding);
    if (!found->xml.data && (found->subjects & (OF_PIXELS | OF_MASK)))
        return true;
    return encoding->params.in_place &&
           (((found->subjects & OF_PLACES) && has_moved) ||
            ((found->subjects & OF_PIXELS) && (changes || has_moved)) ||
            ((found->subjects & OF_NUMBERS) &&
             (wpx_numbers_change(encoding) ||
              (changes & (WPX_CHANGE_REORDERED | WPX_CHANGE_UNMARKED)))));
}

static wpx_status judge(const char *path, size_t kind, const wpx_encoding *encoding) {
    sidecar found;
    wpx_status status = find(path, kind, &found);
    if (status == WPX_OK && found.subjects && becomes_false(&found, encoding))
        status =
            WPX_FAIL(WPX_ERROR_FILE,
                     "writing it would make %s false: choose another name, or move that file away",
                     found.path);
    else if (status == WPX_OK && found.subjects && !encoding->params.in_place)
        wpx_add_notice("a file beside it that ends in %s was not changed, and may be false of it",
                       found.suffix);
    free(found.xml.data);
    return status;
}

wpx_status wpx_judge_sidecars(const char *path, const wpx_encoding *encoding) {
    for (size_t kind = 0;
         kind < KINDS && path && encoding->stack->page == 0 && !wpx_is_standard_path(path); kind++)
        WPX_TRY(judge(path, kind, encoding));
    if (encoding->params.in_place || encoding->params.metadata == WPX_METADATA_NONE)
        return WPX_OK;
    wpx_bytes items = encoding->source_items;
    for (wpx_item item; wpx_next_item(&items, &item);)
        if (item.kind == WPX_ITEM_SIDECAR)
            wpx_add_notice("the output lacks what the source's %s file says",
                           (const char *)item.bytes.data);
    return WPX_OK;
}
