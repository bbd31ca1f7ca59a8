/* Version, statuses and the conventions that every parameter struct follows. */
#ifndef WARPIX_BASE_H
#define WARPIX_BASE_H

#include <stddef.h>
#include <stdint.h>

#define WPX_VERSION_MAJOR 0
#define WPX_VERSION_MINOR 1
#define WPX_VERSION_PATCH 0

#define WPX_MAX_TAPS 4095 /* along one axis of a separable filter */

#ifdef __cplusplus
#define WPX_API extern "C" __attribute__((visibility("default")))
#else
#define WPX_API __attribute__((visibility("default")))
#endif

/* Starts every parameter struct:  wpx_blur_params p = {WPX_PARAMS_INIT(blur), .sigma = 2};
 * Fields left out are zero, which selects their default. The structs grow only at the end, and the
 * recorded size lets a later library run a program built today. */
#define WPX_PARAMS_INIT(name) .struct_size = sizeof(wpx_##name##_params)

/* A number whose default is not 0. Always set it with the macro:
 *     .strength = WPX_GIVEN(0)
 * A bare `.strength = 2` in an initialiser is refused by the call. A bare `.strength = 0` has the
 * bytes of "left out", so it SELECTS THE DEFAULT; only -Wall (-Wmissing-braces) warns of it.
 * The macro is no constant in ISO C, so a static initialiser takes {.value = 0, .given = 1}. */
typedef struct wpx_optional {
    double value;
    int64_t given; /* 0 or 1 */
} wpx_optional;

#ifdef __cplusplus
#define WPX_GIVEN(number) (wpx_optional{static_cast<double>(number), 1})
#else
#define WPX_GIVEN(number) ((wpx_optional){(number), 1})
#endif

/* Later releases may add statuses: treat every value but WPX_OK as a failure. */
typedef enum wpx_status {
    WPX_OK = 0,
    WPX_ERROR_ARGUMENT = 1,      /* NULL, NaN, or outside the documented range */
    WPX_ERROR_MISMATCH = 2,      /* sizes or formats that must agree do not */
    WPX_ERROR_BOUNDS = 3,        /* a short pitch, or a view that leaves its buffer */
    WPX_ERROR_LOCATION = 4,      /* memory that this context cannot reach */
    WPX_ERROR_OVERLAP = 5,       /* source and destination share bytes */
    WPX_ERROR_OUT_OF_MEMORY = 6, /* on the host or the GPU */
    WPX_ERROR_UNAVAILABLE = 7,   /* no CUDA build, driver, GPU or code for it; CUDA after fork */
    WPX_ERROR_CAPTURE = 8,       /* the call cannot be recorded in a CUDA graph */
    WPX_ERROR_CUDA = 9,          /* any other failure that CUDA reported */
    WPX_ERROR_FILE = 10,         /* a file that cannot be read, understood or written */
    WPX_ERROR_LIMIT = 11         /* a file with more pixels than the caller allows */
} wpx_status;

/* What a filter sees beyond the edge of a row abcd. The names are OpenCV's. */
typedef enum wpx_border {
    WPX_BORDER_DEFAULT = 0,    /* stated by each operation */
    WPX_BORDER_CONSTANT = 1,   /* vv abcd vv */
    WPX_BORDER_REPLICATE = 2,  /* aa abcd dd */
    WPX_BORDER_REFLECT = 3,    /* ba abcd dc */
    WPX_BORDER_REFLECT101 = 4, /* cb abcd cb */
    WPX_BORDER_WRAP = 5        /* cd abcd ab */
} wpx_border;

/* The running library's version, such as "0.1.0". */
WPX_API const char *wpx_version(void);

/* The message of this thread's latest failure, or "" if it has had none. Successful calls leave it
 * alone; the text is valid until the thread's next failure. */
WPX_API const char *wpx_last_error(void);

/* Replaces that message, so that a library built on warpix can report in the same way. */
WPX_API void wpx_set_last_error(const char *message);

/* The status as it is spelled in C, such as "WPX_ERROR_BOUNDS". Never NULL. */
WPX_API const char *wpx_status_name(wpx_status status);

#endif
