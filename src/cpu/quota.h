/* The CPU time that control groups allow, as set by `docker run --cpus` or a Kubernetes limit. */
#ifndef WPX_CPU_QUOTA_H
#define WPX_CPU_QUOTA_H

#include <stdint.h>

#define WPX_NO_QUOTA INT32_MAX

/* The smallest quota of a process's groups and their ancestors, in cores, rounded up. The two files
 * have the forms of /proc/self/cgroup and /proc/self/mountinfo. What cannot be read sets no limit.
 */
int32_t wpx_read_quota(const char *groups_path, const char *mounts_path);

/* That of this process, which is read once. */
int32_t wpx_process_quota(void);

#endif
