#include "io/tiff/handle.h"

#include <errno.h>
#include <fcntl.h>
#include <stdarg.h>
#include <stdlib.h>
#include <string.h>

#include "base/error.h"

/* libtiff has only words for its failures. */
static const char *const about_memory[] = {"memory", "No space", "alloc", NULL};
static const char *const harmless_in_pixels[] = {"Old-style LZW", "progressive mode",
                                                 "JPEG strip size exceeds", NULL};
/* libtiff skips these tags when they are damaged, and would then give other pixels. */
static const char *const vital_tags[] = {
    "FillOrder",         "Group3Options",       "InkSet",           "Photometric", "Predictor",
    "YCbCrCoefficients", "ReferenceBlackWhite", "YCbCrSubsampling", NULL};

static bool mentions(const char *message, const char *const *words) {
    while (*words && !strstr(message, *words))
        words++;
    return *words != NULL;
}

/* The first failure is the cause, so it stays. */
static void complain(wpx_tiff *tiff, wpx_status status, const char *message) {
    if (tiff->status != WPX_OK)
        return;
    tiff->status = status;
    /* Some messages start with the file's name, which is empty here. */
    message += strspn(message, ": ");
    (void)snprintf(tiff->complaint, sizeof tiff->complaint, "%s", message);
    for (char *c = tiff->complaint; *c; c++)
        if (*c < ' ' || *c > '~')
            *c = ' ';
}

/* Most complaints of a directory are about metadata. They matter only if the call then fails. */
static void judge(wpx_tiff *tiff, bool is_error, const char *message) {
    bool skips_tag = is_error || strcasestr(message, "ignor");
    /* ImageJ gives grey pictures a colour map of another length, only to display them with. */
    bool is_vital = mentions(message, vital_tags) ||
                    (strstr(message, "ColorMap") && !tiff->writing &&
                     wpx_find_number(&tiff->directory, TIFFTAG_PHOTOMETRIC) == PHOTOMETRIC_PALETTE);
    bool is_fatal = tiff->writing     ? is_error
                    : tiff->in_pixels ? !mentions(message, harmless_in_pixels)
                                      : skips_tag && is_vital;
    if (strstr(message, "(0 elements")) /* which libtiff takes for a lack of memory */
        complain(tiff, WPX_ERROR_FILE, "a directory or a list of strips is empty");
    else if (mentions(message, about_memory))
        complain(tiff, WPX_ERROR_OUT_OF_MEMORY, message);
    else
        complain(tiff, is_fatal ? WPX_ERROR_FILE : WPX_OK, message);
    tiff->damaged_profile |= skips_tag && strstr(message, "ICC Profile");
}

__attribute__((format(printf, 3, 0))) static int hear(wpx_tiff *tiff, bool is_error,
                                                      const char *format, va_list arguments) {
    char message[sizeof tiff->complaint];
    (void)vsnprintf(message, sizeof message, format, arguments);
    judge(tiff, is_error, message);
    return 1; /* keeps it from the global handlers, which print */
}

__attribute__((format(printf, 4, 0))) static int
hear_error(TIFF *lib, void *tiff, const char *module, const char *format, va_list arguments) {
    (void)lib;
    (void)module;
    return hear(tiff, true, format, arguments);
}

__attribute__((format(printf, 4, 0))) static int
hear_warning(TIFF *lib, void *tiff, const char *module, const char *format, va_list arguments) {
    (void)lib;
    (void)module;
    return hear(tiff, false, format, arguments);
}

/* The file is not mapped for libtiff, so that every reach past its end is seen here. */
static tmsize_t read_bytes(thandle_t handle, void *data, tmsize_t size) {
    wpx_tiff *tiff = handle;
    uint64_t shift = tiff->in_pixels ? tiff->pixel_shift : 0;
    wpx_bytes bytes = wpx_slice(tiff->file, tiff->position + shift, (uint64_t)size);
    if (!bytes.data) {
        complain(tiff, WPX_ERROR_FILE, WPX_TRUNCATED);
        return 0;
    }
    memcpy(data, bytes.data, bytes.size);
    tiff->position += (size_t)size;
    return size;
}

static tmsize_t write_bytes(thandle_t handle, void *data, tmsize_t size) {
    wpx_tiff *tiff = handle;
    size_t end = tiff->position + (size_t)size;
    if (end > tiff->capacity) {
        uint8_t *grown = realloc(tiff->written, end + end / 2);
        if (!grown) {
            complain(tiff, WPX_ERROR_OUT_OF_MEMORY, "");
            return 0;
        }
        tiff->file.data = tiff->written = grown;
        tiff->capacity = end + end / 2;
    }
    if (tiff->position > tiff->file.size)
        memset(tiff->written + tiff->file.size, 0, tiff->position - tiff->file.size);
    memcpy(tiff->written + tiff->position, data, (size_t)size);
    tiff->position = end;
    if (end > tiff->file.size)
        tiff->file.size = end;
    return size;
}

static toff_t seek(thandle_t handle, toff_t offset, int whence) {
    wpx_tiff *tiff = handle;
    toff_t origin = whence == SEEK_CUR ? tiff->position : whence == SEEK_END ? tiff->file.size : 0;
    return tiff->position = origin + offset;
}

static toff_t file_size(thandle_t handle) {
    return ((wpx_tiff *)handle)->file.size;
}

static int close_nothing(thandle_t handle) {
    (void)handle;
    return 0;
}

static wpx_status start(wpx_tiff *tiff, const char *mode) {
    TIFFOpenOptions *options = TIFFOpenOptionsAlloc();
    if (!options)
        return WPX_TIFF_OUT_OF_MEMORY;
    TIFFOpenOptionsSetErrorHandlerExtR(options, hear_error, tiff);
    TIFFOpenOptionsSetWarningHandlerExtR(options, hear_warning, tiff);
    errno = 0; /* the only trace of some failed allocations */
    tiff->lib = TIFFClientOpenExt("", mode, tiff, read_bytes, write_bytes, seek, close_nothing,
                                  file_size, NULL, NULL, options);
    TIFFOpenOptionsFree(options);
    return wpx_tiff_check(tiff, tiff->lib != NULL);
}

wpx_status wpx_tiff_open(wpx_tiff *tiff, const wpx_directory *directory, uint64_t pixel_shift) {
    *tiff =
        (wpx_tiff){.file = directory->file, .directory = *directory, .pixel_shift = pixel_shift};
    /* Not mapped, strips as they are stored, and no directory but the wanted one. */
    WPX_TRY(start(tiff, "rmcDh"));
    return wpx_tiff_check(tiff, TIFFSetSubDirectory(tiff->lib, directory->offset));
}

wpx_status wpx_tiff_create(wpx_tiff *tiff, bool big, bool big_endian) {
    *tiff = (wpx_tiff){.writing = true};
    return start(tiff, (char[]){'w', big_endian ? 'b' : 'l', big ? '8' : '4', '\0'});
}

void wpx_tiff_close(wpx_tiff *tiff) {
    /* Without memory for that list, libtiff counts an entry that it lacks, and would crash in
     * freeing it. Its few kilobytes are given up instead. */
    if (tiff->lib && !strstr(tiff->complaint, "list of custom values")) {
        /* Keeps libtiff from finishing a file that failed, which can crash it. */
        TIFFSetMode(tiff->lib, O_RDONLY);
        TIFFClose(tiff->lib);
    }
    free(tiff->written);
}

wpx_status wpx_tiff_check(const wpx_tiff *tiff, bool succeeded) {
    bool is_unexplained = !succeeded && (tiff->status == WPX_OK || !*tiff->complaint);
    if (tiff->status == WPX_ERROR_OUT_OF_MEMORY || (is_unexplained && errno == ENOMEM))
        return WPX_TIFF_OUT_OF_MEMORY;
    if (tiff->status == WPX_OK && succeeded)
        return WPX_OK;
    return WPX_FAIL(WPX_ERROR_FILE, "cannot %s TIFF: %s", tiff->writing ? "encode" : "decode",
                    *tiff->complaint ? tiff->complaint : "its structure is damaged");
}
