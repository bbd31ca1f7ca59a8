#include "io/common/output_file.h"

#include <errno.h>
#include <inttypes.h>
#include <pthread.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/xattr.h>
#include <unistd.h>

#include "base/error.h"

#define MAX_LINKS 40 /* as the kernel allows */
#define CANNOT_CREATE "cannot create a file in its folder"

/* Unused in a library's process, which may fork while another thread would hold the lock. */
static bool is_tracking;
static pthread_mutex_t tracking_lock = PTHREAD_MUTEX_INITIALIZER;
static wpx_output_file *tracked;

void wpx_output_start_tracking(void) {
    is_tracking = true;
}

void wpx_output_abandon_all(void) {
    pthread_mutex_lock(&tracking_lock);
    for (const wpx_output_file *output = tracked; output; output = output->next_tracked)
        (void)unlink(output->temporary);
}

/* Creates the file under the lock, so that none appears after the others have been removed. */
static FILE *create_tracked(wpx_output_file *output) {
    if (!is_tracking)
        return fopen(output->temporary, "wbxe");
    pthread_mutex_lock(&tracking_lock);
    FILE *stream = fopen(output->temporary, "wbxe");
    if (stream) {
        output->next_tracked = tracked;
        tracked = output;
    }
    pthread_mutex_unlock(&tracking_lock);
    return stream;
}

static void stop_tracking(const wpx_output_file *output) {
    if (!is_tracking)
        return;
    pthread_mutex_lock(&tracking_lock);
    wpx_output_file **link = &tracked;
    while (*link != output)
        link = &(*link)->next_tracked;
    *link = output->next_tracked;
    pthread_mutex_unlock(&tracking_lock);
}

static bool is_standard_output(const char *path) {
    struct stat file;
    struct stat standard_output;
    return wpx_stat_output(path, &file) && fstat(STDOUT_FILENO, &standard_output) == 0 &&
           file.st_dev == standard_output.st_dev && file.st_ino == standard_output.st_ino;
}

bool wpx_output_is_stream(const char *path) {
    struct stat file;
    if (wpx_names_descriptor(path))
        return true;
    if (stat(path, &file) != 0 || S_ISDIR(file.st_mode))
        return false;
    /* /dev/stdout leads to a regular file when the shell has redirected it. */
    return !S_ISREG(file.st_mode) || is_standard_output(path);
}

wpx_output_kind wpx_output_kind_of(const char *path) {
    if (!path || !wpx_output_is_stream(path))
        return WPX_OUTPUT_FILE;
    return is_standard_output(path) ? WPX_OUTPUT_STANDARD : WPX_OUTPUT_STREAM;
}

/* Writes `name` into `path` from `offset` on. */
static wpx_status put_name(char path[PATH_MAX], size_t offset, const char *name) {
    size_t size = strlen(name) + 1;
    if (size > PATH_MAX - offset) {
        errno = ENAMETOOLONG;
        return wpx_fail_errno("cannot write");
    }
    memcpy(path + offset, name, size);
    return WPX_OK;
}

static size_t folder_length(const char *path) {
    const char *slash = strrchr(path, '/');
    return slash ? (size_t)(slash - path) + 1 : 0;
}

/* realpath would not do: the file that a link names may not exist yet. */
static wpx_status follow_links(char path[PATH_MAX]) {
    for (int links = 0; links < MAX_LINKS; links++) {
        char next[PATH_MAX];
        ssize_t length = readlink(path, next, sizeof next - 1);
        if (length < 0)
            return WPX_OK;
        next[length] = '\0';
        WPX_TRY(put_name(path, next[0] == '/' ? 0 : folder_length(path), next));
    }
    errno = ELOOP;
    return wpx_fail_errno("cannot write");
}

/* mkstemp would not do: its files are private, and the umask cannot be read safely in threads. */
static wpx_status create_temporary(wpx_output_file *output) {
    uint64_t unique = 0;
    char name[32];
    if (getrandom(&unique, sizeof unique, 0) < 0)
        return wpx_fail_errno("cannot name a temporary file");
    (void)snprintf(name, sizeof name, ".warpix-%016" PRIx64 ".tmp", unique);
    WPX_TRY(put_name(output->temporary, 0, output->target));
    WPX_TRY(put_name(output->temporary, folder_length(output->target), name));
    output->stream = create_tracked(output);
    return output->stream ? WPX_OK : wpx_fail_errno(CANNOT_CREATE);
}

/* The user's own attributes, and the access list, without which the mode would let in the group. */
static void inherit_attributes(FILE *stream, const char *replaced) {
    char names[1 << 12];
    char value[XATTR_SIZE_MAX];
    ssize_t length = listxattr(replaced, names, sizeof names);
    for (ssize_t at = 0; at < length; at += (ssize_t)strlen(names + at) + 1) {
        const char *name = names + at;
        if (strncmp(name, "user.", strlen("user.")) != 0 &&
            strcmp(name, "system.posix_acl_access") != 0)
            continue;
        ssize_t size = getxattr(replaced, name, value, sizeof value);
        if (size >= 0)
            (void)fsetxattr(fileno(stream), name, value, (size_t)size, 0);
    }
}

/* Only root may give a file away, and some file systems have no modes. Neither is a reason to lose
 * the picture. */
static void inherit_access(const wpx_output_file *output, const struct stat *replaced) {
    inherit_attributes(output->stream, output->target);
    (void)!fchown(fileno(output->stream), replaced->st_uid, replaced->st_gid);
    (void)fchmod(fileno(output->stream), replaced->st_mode & ACCESSPERMS);
}

void wpx_output_file_resolve(const char *path, char resolved[PATH_MAX]) {
    char target[PATH_MAX];
    char folder[PATH_MAX];
    if (put_name(target, 0, path) == WPX_OK && follow_links(target) == WPX_OK) {
        size_t length = folder_length(target);
        (void)snprintf(folder, sizeof folder, "%.*s.", (int)length, target);
        if (realpath(folder, resolved) && put_name(resolved, strlen(resolved), "/") == WPX_OK &&
            put_name(resolved, strlen(resolved), target + length) == WPX_OK)
            return;
    }
    (void)snprintf(resolved, PATH_MAX, "%s", path);
}

wpx_status wpx_output_file_check(const char *path) {
    if (wpx_output_is_stream(path))
        return WPX_OK;
    char target[PATH_MAX];
    WPX_TRY(put_name(target, 0, path));
    WPX_TRY(follow_links(target));
    /* A rename would succeed on a file that its owner has made read-only. */
    if (access(target, W_OK) != 0 && errno != ENOENT)
        return wpx_fail_errno("cannot write");
    WPX_TRY(put_name(target, folder_length(target), "."));
    return access(target, W_OK) == 0 ? WPX_OK : wpx_fail_errno(CANNOT_CREATE);
}

wpx_status wpx_output_file_open(wpx_output_file *output, const char *path) {
    output->temporary[0] = '\0';
    WPX_TRY(wpx_output_file_check(path));
    if (wpx_output_is_stream(path)) {
        output->stream = wpx_open_for_writing(path);
        return output->stream ? WPX_OK : wpx_fail_errno("cannot write");
    }
    WPX_TRY(put_name(output->target, 0, path));
    WPX_TRY(follow_links(output->target));
    struct stat replaced;
    bool replaces = stat(output->target, &replaced) == 0;
    WPX_TRY(create_temporary(output));
    if (replaces)
        inherit_access(output, &replaced);
    return WPX_OK;
}

wpx_status wpx_output_file_sync(wpx_output_file *output) {
    /* EINVAL: the file system has no such thing. */
    if (fflush(output->stream) != 0 || (fsync(fileno(output->stream)) != 0 && errno != EINVAL))
        return wpx_fail_errno("cannot write");
    return WPX_OK;
}

wpx_status wpx_output_file_close(wpx_output_file *output, wpx_status status) {
    if (fclose(output->stream) != 0 && status == WPX_OK)
        status = wpx_fail_errno("cannot write");
    return status;
}

wpx_status wpx_output_file_publish(wpx_output_file *output, wpx_status status) {
    if (output->temporary[0] == '\0')
        return status;
    if (status == WPX_OK && rename(output->temporary, output->target) != 0)
        status = wpx_fail_errno("cannot write");
    if (status != WPX_OK)
        (void)unlink(output->temporary);
    stop_tracking(output);
    return status;
}
