#include "checks.h"

void broken(const char *file, int line, const char *promise) {
    fprintf(stderr, "%s:%d: not true: %s\nlatest message: %s\n", file, line, promise,
            wpx_last_error());
    abort();
}

bool same_bytes(const void *one, const void *other, size_t size) {
    return memcmp(one, other, size) == 0;
}

void check_message(const char *message) {
    CHECK(*message != '\0');
    for (; *message; message++)
        CHECK(*message >= ' ' && *message <= '~');
}

bool accepted(wpx_status status) {
    if (status == WPX_OK)
        return true;
    CHECK(status == WPX_ERROR_FILE || status == WPX_ERROR_LIMIT);
    check_message(wpx_last_error());
    return false;
}

wpx_content as_windows_saves(wpx_content file) {
    static const uint8_t mark[] = {0xef, 0xbb, 0xbf};
    static uint8_t *saved;
    free(saved);
    saved = calloc(sizeof mark + 2 * file.size + 1, 1);
    CHECK(saved);
    memcpy(saved, mark, sizeof mark);
    size_t size = sizeof mark;
    for (size_t i = 0; i < file.size; i++) {
        if (file.data[i] == '\n' && (i == 0 || file.data[i - 1] != '\r'))
            saved[size++] = '\r';
        saved[size++] = file.data[i];
    }
    return (wpx_content){saved, size};
}
