#include "pictures/raw_frames.h"

#include <errno.h>
#include <inttypes.h>
#include <stdlib.h>
#include <warpix/channels.h>

#include "common/failure.h"
#include "common/paths.h"
#include "console/report.h"

#define MOST_SIDE 65536

static const char *const kinds[] = {"nv12", "nv21", "i420", "p010", "yuyv", "uyvy", NULL};

#define CHOICE_VALUE(name, names, expected)                                                        \
    static bool parse_##name(const char *text, void *field) {                                      \
        return (*(int *)field = place_among(text, names)) != 0;                                    \
    }                                                                                              \
    const value_kind yuv_##name##_value = {parse_##name, expected}

static const char *const matrices[] = {"bt601", "bt709", "bt2020", NULL};
static const char *const ranges[] = {"limited", "full", NULL};
static const char *const sitings[] = {"repeated", "left", "center", "top_left", NULL};
static const char *const libraries[] = {"opencv", NULL};

CHOICE_VALUE(kind, kinds, "nv12, nv21, i420 (ffmpeg's yuv420p), p010, yuyv or uyvy");
CHOICE_VALUE(matrix, matrices, "bt601, bt709 or bt2020");
CHOICE_VALUE(range, ranges, "limited or full");
CHOICE_VALUE(chroma, sitings, "repeated, left, center or top_left");
CHOICE_VALUE(like, libraries, "opencv");

static bool parse_size(const char *text, void *field) {
    char pair[32];
    char *cross =
        strlen(text) < sizeof pair ? strchr(memcpy(pair, text, strlen(text) + 1), 'x') : NULL;
    if (cross)
        *cross = ',';
    return cross && parse_integers(pair, 2, 1, MOST_SIDE, field);
}

const value_kind yuv_size_value = {parse_size,
                                   "WIDTHxHEIGHT, such as 1920x1080, each up to " SPELL(MOST_SIDE)};

static bool is_packed(wpx_yuv_kind kind) {
    return kind == WPX_YUV_YUYV || kind == WPX_YUV_UYVY;
}

static int64_t pitch_of(wpx_yuv_kind kind, int64_t width) {
    return is_packed(kind) || kind == WPX_YUV_P010 ? 2 * width : width;
}

static int64_t frame_bytes(wpx_yuv_kind kind, int64_t width, int64_t height) {
    return pitch_of(kind, width) * (is_packed(kind) ? height : height * 3 / 2);
}

static const char *spell_as_option(const char *parameter, void *unused) {
    (void)unused;
    static const char *const options[] = {"--yuv-matrix", "--yuv-range", "--yuv-like", NULL};
    const char *const *name = options;
    while (*name && strcmp(*name + strlen("--yuv-"), parameter) != 0)
        name++;
    return *name;
}

/* Rewords the library's latest failure, if `status` is one. */
static wpx_status about(const char *subject, wpx_status status) {
    if (status == WPX_OK)
        return WPX_OK;
    char reason[1024];
    wpx_spell_last_error(spell_as_option, NULL, reason, sizeof reason);
    const char *prefix = "yuv_wrap: ";
    size_t skipped = strncmp(reason, prefix, strlen(prefix)) == 0 ? strlen(prefix) : 0;
    return WPX_FAIL(status, "%s: %s", subject, reason + skipped);
}

/* The caller frees *data, after a failure too. */
static wpx_status make_frame(const raw_settings *settings, wpx_yuv_kind kind, int32_t width,
                             int32_t height, void **data, wpx_yuv *frame) {
    size_t bytes = (size_t)frame_bytes(kind, width, height);
    *frame = (wpx_yuv){kind, settings->matrix, settings->range, .chroma = settings->chroma};
    *data = malloc(bytes);
    if (!*data)
        return WPX_FAIL(WPX_ERROR_OUT_OF_MEMORY, "out of memory for a frame");
    return wpx_yuv_wrap(frame, *data, bytes, width, height, pitch_of(kind, width), 0,
                        WPX_MEMORY_HOST);
}

bool check_raw_settings(const raw_settings *settings) {
    if (!settings->input != !settings->size[0])
        return REFUSE("--yuv-in and --yuv-size go together, since a raw file states neither");
    if (settings->like && !settings->output)
        return REFUSE("--yuv-like is for YUV outputs: add --yuv-out, or leave it out");
    if (!settings->input && !settings->output)
        return !(settings->matrix || settings->range || settings->chroma) ||
               REFUSE("--yuv-matrix, --yuv-range and --yuv-chroma describe raw frames: add "
                      "--yuv-in or --yuv-out");
    void *data = NULL;
    wpx_yuv frame;
    wpx_status status = settings->input
                            ? make_frame(settings, settings->input, settings->size[0],
                                         settings->size[1], &data, &frame)
                            : make_frame(settings, settings->output, 2, 2, &data, &frame);
    free(data);
    return succeeded(about(settings->input ? "--yuv-in" : "--yuv-out", status));
}

static wpx_status refuse_reading(const char *path) {
    return WPX_FAIL(WPX_ERROR_FILE, "%s: cannot read: %s", path, strerror(errno));
}

/* The frames must be counted before the first is used, so a pipe goes to a temporary file. */
static wpx_status make_seekable(const char *path, FILE **file) {
    FILE *pipe = *file;
    *file = tmpfile();
    char block[1 << 16];
    bool ok = *file != NULL;
    for (size_t count = 1; ok && count > 0;) {
        count = fread(block, 1, sizeof block, pipe);
        ok = !ferror(pipe) && fwrite(block, 1, count, *file) == count;
    }
    wpx_status status = ok && fflush(*file) == 0 ? WPX_OK : refuse_reading(path);
    if (pipe != stdin)
        (void)fclose(pipe);
    return status;
}

wpx_status open_raw_frames(const char *path, const raw_settings *settings, FILE **file,
                           int32_t *count) {
    struct stat facts;
    *file = is_standard_path(path) ? stdin : fopen(path, "rbe");
    if (!*file)
        return refuse_reading(path);
    if (*file == stdin || fstat(fileno(*file), &facts) != 0 || !S_ISREG(facts.st_mode))
        WPX_TRY(make_seekable(path, file));
    if (fstat(fileno(*file), &facts) != 0)
        return refuse_reading(path);
    int64_t each = frame_bytes(settings->input, settings->size[0], settings->size[1]);
    if (facts.st_size == 0 || facts.st_size % each || facts.st_size / each > INT32_MAX)
        return WPX_FAIL(WPX_ERROR_FILE,
                        "%s: it has %" PRId64 " bytes, but each %dx%d frame of %s takes %" PRId64
                        ": check --yuv-size and --yuv-in, and that the file is whole",
                        path, (int64_t)facts.st_size, settings->size[0], settings->size[1],
                        kinds[settings->input - 1], each);
    *count = (int32_t)(facts.st_size / each);
    return WPX_OK;
}

/* As a codec does, these work on the thread of their own file. */
static wpx_status open_context(wpx_context **context) {
    return wpx_context_create(
        context,
        &(wpx_context_params){WPX_PARAMS_INIT(context), .device = WPX_DEVICE_CPU, .threads = 1});
}

static wpx_status decode(const wpx_yuv *frame, wpx_image *rgb) {
    wpx_context *context;
    WPX_TRY(wpx_yuv_shape(frame, rgb));
    WPX_TRY(wpx_image_alloc(NULL, rgb, rgb->width, rgb->height, rgb->format, WPX_MEMORY_HOST));
    WPX_TRY(open_context(&context));
    wpx_status status = wpx_yuv_to_rgb(context, frame, rgb);
    wpx_context_destroy(context);
    return status;
}

wpx_status read_raw_frame(const char *path, const raw_settings *settings, FILE *file, int32_t index,
                          wpx_image *rgb) {
    int64_t bytes = frame_bytes(settings->input, settings->size[0], settings->size[1]);
    void *data;
    wpx_yuv frame;
    wpx_status status =
        make_frame(settings, settings->input, settings->size[0], settings->size[1], &data, &frame);
    if (status == WPX_OK &&
        (fseeko(file, index * bytes, SEEK_SET) != 0 || fread(data, (size_t)bytes, 1, file) != 1))
        status = feof(file) ? WPX_FAIL(WPX_ERROR_FILE, "%s: it has no frame %d: they count from 0",
                                       path, index)
                            : refuse_reading(path);
    if (status == WPX_OK)
        status = decode(&frame, rgb);
    free(data);
    return status;
}

/* The caller frees *rgb. */
static wpx_status make_rgb(wpx_context *context, const wpx_image *picture, const double *background,
                           wpx_image *rgb) {
    int32_t channels = wpx_format_channels(picture->format);
    if (channels % 2 == 0 && !picture->alpha)
        return WPX_FAIL(WPX_ERROR_MISMATCH, "the last channel is not alpha, and YUV has no place "
                                            "for it: add --then reorder --to rgb to drop it");
    wpx_reorder_params params = {WPX_PARAMS_INIT(reorder), .to = channels < 3 ? "yyy" : "rgb"};
    if (picture->alpha) {
        params.background_red = WPX_GIVEN(background[0]);
        params.background_green = WPX_GIVEN(background[1]);
        params.background_blue = WPX_GIVEN(background[2]);
    }
    WPX_TRY(wpx_image_alloc(NULL, rgb, picture->width, picture->height,
                            wpx_format_make(wpx_format_type(picture->format), 3), WPX_MEMORY_HOST));
    return wpx_step_run(context, &(wpx_step){wpx_operation_named("reorder"), .params = &params},
                        picture, rgb);
}

static wpx_status encode(const raw_settings *settings, const wpx_image *picture,
                         const double *background, const wpx_yuv *frame) {
    wpx_context *context;
    wpx_image rgb = {0};
    WPX_TRY(open_context(&context));
    bool is_rgb = wpx_format_channels(picture->format) == 3;
    wpx_status status = is_rgb ? WPX_OK : make_rgb(context, picture, background, &rgb);
    if (status == WPX_OK)
        status = wpx_rgb_to_yuv(
            context, is_rgb ? picture : &rgb, frame,
            &(wpx_rgb_to_yuv_params){WPX_PARAMS_INIT(rgb_to_yuv), .like = settings->like});
    wpx_image_free(&rgb);
    wpx_context_destroy(context);
    return status;
}

wpx_status write_raw_frame(const char *path, const raw_settings *settings, const wpx_image *picture,
                           const double *background, FILE *file) {
    void *data;
    wpx_yuv frame;
    wpx_status status =
        make_frame(settings, settings->output, picture->width, picture->height, &data, &frame);
    if (status == WPX_OK)
        status = encode(settings, picture, background, &frame);
    /* Finishing the output tells of a write that failed. */
    if (status == WPX_OK)
        (void)fwrite(data, (size_t)frame_bytes(frame.kind, picture->width, picture->height), 1,
                     file);
    free(data);
    return about(path, status);
}
