/* CPU quotas, read from trees of files that look like the kernel's. */
#include <ftw.h>
#include <sys/stat.h>
#include <unistd.h>

#include "cpu/quota.h"
#include "support/suite.h"

#define VERSION_2_MOUNT "30 20 0:26 / two rw,nosuid shared:4 master:1 - cgroup2 cgroup2 rw\n"
#define FOLDER_PATTERN "/tmp/warpix-quota-XXXXXX"

static char folder[sizeof FOLDER_PATTERN];

static int enter_folder(void **state) {
    (void)state;
    return mkdtemp(strcpy(folder, FOLDER_PATTERN)) ? chdir(folder) : -1;
}

static int remove_entry(const char *path, const struct stat *facts, int kind, struct FTW *place) {
    (void)facts, (void)kind, (void)place;
    return remove(path);
}

static int remove_folder(void **state) {
    (void)state;
    return chdir("/") || nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void put(const char *path, const char *text) {
    for (const char *slash = strchr(path, '/'); slash; slash = strchr(slash + 1, '/')) {
        char parent[128];
        snprintf(parent, sizeof parent, "%.*s", (int)(slash - path), path);
        mkdir(parent, 0700);
    }
    FILE *file = fopen(path, "w");
    assert_non_null(file);
    fputs(text, file);
    assert_int_equal(fclose(file), 0);
}

static int32_t quota_of(const char *groups, const char *mounts) {
    put("groups", groups);
    put("mounts", mounts);
    return wpx_read_quota("groups", "mounts");
}

TEST(a_quota_is_rounded_up_to_whole_cores) {
    static const struct {
        const char *text;
        int32_t cores;
    } cases[] = {{"200000 100000\n", 2},
                 {"200001 100000\n", 3},
                 {"1000 100000\n", 1},
                 {"200000 50000\n", 4},
                 {"max 100000\n", WPX_NO_QUOTA},
                 {"", WPX_NO_QUOTA},
                 {"100000\n", WPX_NO_QUOTA},
                 {"100000 0\n", WPX_NO_QUOTA},
                 {"99999999999999999999 1\n", WPX_NO_QUOTA}};
    for (int i = 0; i < COUNT(cases); i++) {
        put("two/cpu.max", cases[i].text);
        assert_int_equal(quota_of("0::/\n", VERSION_2_MOUNT), cases[i].cores);
    }
}

TEST(the_smallest_ancestor_decides) {
    put("cpu.max", "100000 100000\n"); /* above the mount */
    put("two/pod/cpu.max", "300000 100000\n");
    put("two/pod/a:b/cpu.max", "max 100000\n");
    put("two/pod/a:b/wide/cpu.max", "800000 100000\n");
    put("two/pod/a:b/narrow/cpu.max", "200000 100000\n");
    assert_int_equal(quota_of("0::/pod/a:b/wide\n", VERSION_2_MOUNT), 3);
    assert_int_equal(quota_of("0::/pod/a:b/narrow\n", VERSION_2_MOUNT), 2);
    assert_int_equal(quota_of("0::/other\n", VERSION_2_MOUNT), WPX_NO_QUOTA);
    assert_int_equal(quota_of("0::/..\n", VERSION_2_MOUNT), WPX_NO_QUOTA);
}

TEST(version_1_is_found_among_other_hierarchies) {
    put("cpu time/job/cpu.cfs_quota_us", "250000\n");
    put("cpu time/job/cpu.cfs_period_us", "50000\n");
    put("cpu time/job/step/cpu.cfs_quota_us", "-1\n");
    put("cpu time/job/step/cpu.cfs_period_us", "100000\n");
    put("set/job/cpu.cfs_quota_us", "1000\n");
    put("set/job/cpu.cfs_period_us", "1000\n");
    assert_int_equal(quota_of("5:cpuset:/other\n4:cpuacct,cpu:/job/step\n0::/\n",
                              "21 20 8:1 / / rw - ext4 /dev/sda1 rw\n"
                              "22 20 0:27 / set rw - cgroup cgroup rw,cpuset\n"
                              "23 20 0:28 / cpu\\040time rw - cgroup cgroup rw,cpuacct,cpu\n" //
                              VERSION_2_MOUNT),
                     5);
}

TEST(a_container_may_mount_only_its_own_group) {
    const char *mount = "23 20 0:28 /docker/ab one ro - cgroup cgroup rw,cpu\n";
    put("one/cpu.cfs_quota_us", "400000\n");
    put("one/cpu.cfs_period_us", "100000\n");
    put("one/inner/cpu.cfs_quota_us", "200000\n");
    put("one/inner/cpu.cfs_period_us", "100000\n");
    assert_int_equal(quota_of("1:cpu:/docker/ab\n", mount), 4);
    assert_int_equal(quota_of("1:cpu:/docker/ab/inner\n", mount), 2);
    assert_int_equal(quota_of("1:cpu:/docker/abc\n", mount), WPX_NO_QUOTA);
    assert_int_equal(quota_of("1:cpu:/\n", mount), WPX_NO_QUOTA);
}

TEST(missing_and_malformed_files_set_no_limit) {
    put("two/cpu.max", "100000 100000\n");
    assert_int_equal(quota_of("\n0\n0:\n", VERSION_2_MOUNT), WPX_NO_QUOTA);
    assert_int_equal(quota_of("0::/\n", "\n - \n1 - cgroup\n1 2 - cgroup2 x\n"), WPX_NO_QUOTA);
    assert_int_equal(quota_of("0::/\n", VERSION_2_MOUNT), 1);
    assert_int_equal(wpx_read_quota("absent", "mounts"), WPX_NO_QUOTA);
    assert_int_equal(wpx_read_quota("groups", "absent"), WPX_NO_QUOTA);
}

#define IN_FOLDER(name) cmocka_unit_test_setup_teardown(name, enter_folder, remove_folder)

int main(int argc, char **argv) {
    const struct CMUnitTest tests[] = {IN_FOLDER(a_quota_is_rounded_up_to_whole_cores),
                                       IN_FOLDER(the_smallest_ancestor_decides),
                                       IN_FOLDER(version_1_is_found_among_other_hierarchies),
                                       IN_FOLDER(a_container_may_mount_only_its_own_group),
                                       IN_FOLDER(missing_and_malformed_files_set_no_limit)};
    return RUN_SUITE(tests);
}
