#include "cpu/quota.h"

#include <limits.h>
#include <stdatomic.h>
#include <stdbool.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "base/portable.h"

/* A mounted hierarchy of groups that can have CPU quotas. */
typedef struct cgroup_mount {
    bool is_version_2;
    const char *top_group; /* the group that `folder` shows */
    const char *folder;
} cgroup_mount;

static bool lists_cpu(char *names) {
    while (names)
        if (strcmp(strsep(&names, ",\n"), "cpu") == 0)
            return true;
    return false;
}

/* The kernel writes a space in a path as \040. */
static char *unescape(char *path) {
    char *to = path;
    for (const char *from = path; *from; to++) {
        if (*from == '\\' && strspn(from + 1, "01234567") >= 3) {
            *to = (char)((from[1] - '0') * 64 + (from[2] - '0') * 8 + (from[3] - '0'));
            from += 4;
        } else {
            *to = *from++;
        }
    }
    *to = '\0';
    return path;
}

/* ID PARENT DEVICE TOP_GROUP FOLDER OPTIONS [TAG]... - TYPE SOURCE CONTROLLERS */
static bool parse_mount(char *line, cgroup_mount *mount) {
    char *tail = strstr(line, " - ");
    if (!tail)
        return false;
    *tail = '\0';
    tail += strlen(" - ");
    const char *type = strsep(&tail, " ");
    strsep(&tail, " ");
    mount->is_version_2 = strcmp(type, "cgroup2") == 0;
    if (!mount->is_version_2 && !(strcmp(type, "cgroup") == 0 && lists_cpu(tail)))
        return false;

    char *fields[5];
    for (int i = 0; i < 5; i++)
        if (!(fields[i] = strsep(&line, " ")))
            return false;
    mount->top_group = unescape(fields[3]);
    mount->folder = unescape(fields[4]);
    return true;
}

/* ID:CONTROLLERS:GROUP, with no controllers in version 2. NULL for another hierarchy's line. */
static const char *parse_group(char *line, const cgroup_mount *mount) {
    strsep(&line, ":");
    char *controllers = strsep(&line, ":");
    if (!line || !(mount->is_version_2 ? !*controllers : lists_cpu(controllers)))
        return NULL;
    return strsep(&line, "\n");
}

/* The file's first or second number. 0 if there is none, as in "max 100000". */
static int64_t read_number(const char *folder, const char *name, bool second) {
    char path[PATH_MAX], line[64];
    if (snprintf(path, sizeof path, "%s/%s", folder, name) >= (int)sizeof path)
        return 0;
    FILE *file = fopen(path, "re");
    if (!file)
        return 0;
    const char *text = fgets(line, sizeof line, file);
    fclose(file);
    if (text && second)
        text = strchr(text, ' ');
    return text ? strtoll(text, NULL, 10) : 0;
}

static int32_t quota_in(const char *folder, bool is_version_2) {
    int64_t time = read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_quota_us", false);
    if (time <= 0)
        return WPX_NO_QUOTA;
    int64_t period =
        read_number(folder, is_version_2 ? "cpu.max" : "cpu.cfs_period_us", is_version_2);
    return period > 0 ? (int32_t)WPX_MIN((time - 1) / period + 1, WPX_NO_QUOTA) : WPX_NO_QUOTA;
}

static int32_t quota_of_group(const char *group, const cgroup_mount *mount) {
    size_t top_length = strcmp(mount->top_group, "/") == 0 ? 0 : strlen(mount->top_group);
    if (strncmp(group, mount->top_group, top_length) != 0)
        return WPX_NO_QUOTA;
    const char *below_top = group + top_length;
    /* A group outside the process's namespace starts with "/..". */
    if ((*below_top && *below_top != '/') || strncmp(below_top, "/..", 3) == 0)
        return WPX_NO_QUOTA;
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%s%s", mount->folder, below_top) >= (int)sizeof folder)
        return WPX_NO_QUOTA;

    int32_t smallest = WPX_NO_QUOTA;
    for (;;) {
        int32_t quota = quota_in(folder, mount->is_version_2);
        smallest = WPX_MIN(smallest, quota);
        char *last_name = strrchr(folder + strlen(mount->folder), '/');
        if (!last_name)
            return smallest;
        *last_name = '\0';
    }
}

static int32_t quota_under(const cgroup_mount *mount, const char *groups_path) {
    FILE *groups = fopen(groups_path, "re");
    if (!groups)
        return WPX_NO_QUOTA;
    char *line = NULL;
    size_t capacity = 0;
    const char *group = NULL;
    while (!group && getline(&line, &capacity, groups) > 0)
        group = parse_group(line, mount);
    int32_t quota = group ? quota_of_group(group, mount) : WPX_NO_QUOTA;
    free(line);
    fclose(groups);
    return quota;
}

int32_t wpx_read_quota(const char *groups_path, const char *mounts_path) {
    FILE *mounts = fopen(mounts_path, "re");
    if (!mounts)
        return WPX_NO_QUOTA;
    char *line = NULL;
    size_t capacity = 0;
    int32_t smallest = WPX_NO_QUOTA;
    while (getline(&line, &capacity, mounts) > 0) {
        cgroup_mount mount;
        int32_t quota = parse_mount(line, &mount) ? quota_under(&mount, groups_path) : WPX_NO_QUOTA;
        smallest = WPX_MIN(smallest, quota);
    }
    free(line);
    fclose(mounts);
    return smallest;
}

int32_t wpx_process_quota(void) {
    static _Atomic int32_t quota;
    if (!quota)
        quota = wpx_read_quota("/proc/self/cgroup", "/proc/self/mountinfo");
    return quota;
}
