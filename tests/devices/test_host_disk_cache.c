/* The disk cache of binaries. This process never touches OpenCL: each run is a child of it. */
#include "device/device.h"
#include "interposed/wrap.h"
#include "support/support.h"

#include <CL/cl.h>
#include <fcntl.h>
#include <ftw.h>
#include <glob.h>
#include <limits.h>
#include <stdlib.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>

/* A run's exit status is WRONG, or the number of kernels that it compiled. */
enum { KERNELS = 2, WRONG = 99, NOBODY = 65534 };

static char root[64], folder[128];
static int compiled;
static bool unprivileged;

WRAP(cl_program, clCreateProgramWithSource, cl_context context, cl_uint count, const char **sources,
     const size_t *lengths, cl_int *code) {
    compiled++;
    return REAL(clCreateProgramWithSource)(context, count, sources, lengths, code);
}

static bool kernel_stores(Device *device, int value) {
    char source[80];
    snprintf(source, sizeof source, "kernel void run(global int *a) { *a = %d; }", value);
    Storage *buffer = device_allocate(device, sizeof value);
    Launch launch = {.buffers = &buffer, .buffer_count = 1, .groups = 1, .group_size = 1};
    int found = -1;
    return !device_launch(device, device_build_program(device, &value, sizeof value, source),
                          &launch) &&
           !device_read(device, buffer, 0, &found, sizeof found) && found == value;
}

static pid_t start_run(const char *setting) {
    pid_t child = fork();
    if (child != 0)
        return child;
    setenv("XDG_CACHE_HOME", root, 1);
    setenv("CLVIEW_CACHE", setting, 1);
    PoolMark mark = pool_mark();
    Device *device = device_open(NULL);
    bool right = device;
    for (int k = 0; k < KERNELS && right; k++)
        right = kernel_stores(device, k);
    if (!right)
        fprintf(stderr, "a run failed: %s\n", clv_last_error());
    pool_drain(mark);
    /* Root may write to any folder. */
    if (unprivileged && geteuid() == 0)
        right &= seteuid(NOBODY) == 0;
    device_close(device);
    _exit(right && device_live_objects() == 0 ? compiled : WRONG);
}

static int outcome(pid_t child) {
    int status = 0;
    ck_assert_int_eq(waitpid(child, &status, 0), child);
    ck_assert_msg(WIFEXITED(status), "a run ended with signal %d", WTERMSIG(status));
    return WEXITSTATUS(status);
}

static int run(const char *setting) {
    return outcome(start_run(setting));
}

static glob_t files;

static size_t list_files(void) {
    char pattern[sizeof folder + 2];
    snprintf(pattern, sizeof pattern, "%s/*", folder);
    globfree(&files);
    return glob(pattern, 0, NULL, &files) == 0 ? files.gl_pathc : 0;
}

static int remove_entry(const char *path, const struct stat *status, int type, struct FTW *place) {
    (void)status, (void)type, (void)place;
    return remove(path);
}

static void remove_root(void) {
    nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

/* PoCL's own cache is in the same root, and stays, which saves time. */
static void start_empty(void) {
    if (!*root) {
        snprintf(root, sizeof root, "/tmp/clview-cache-XXXXXX");
        ck_assert_ptr_nonnull(mkdtemp(root));
        chmod(root, 0755);
        snprintf(folder, sizeof folder, "%s/clview", root);
        atexit(remove_root);
    }
    nftw(folder, remove_entry, 8, FTW_DEPTH | FTW_PHYS);
}

static void start_full(void) {
    start_empty();
    ck_assert_int_eq(run(""), KERNELS);
    ck_assert_uint_eq(list_files(), KERNELS);
}

static off_t size_of(const char *path) {
    struct stat status;
    ck_assert_int_eq(stat(path, &status), 0);
    return status.st_size;
}

static void expect_repair(int damaged) {
    ck_assert_int_eq(run(""), damaged);
    ck_assert_int_eq(run(""), 0);
}

START_TEST(eight_processes_fill_it_at_once) {
    start_empty();
    for (int round = 0; round < 2; round++) {
        pid_t children[8];
        for (int k = 0; k < 8; k++) {
            /* The runtime's own cache is not what is tested. */
            char own[sizeof root + 16];
            snprintf(own, sizeof own, "%s/pocl%d", root, k);
            setenv("POCL_CACHE_DIR", own, 1);
            children[k] = start_run("");
        }
        unsetenv("POCL_CACHE_DIR");
        for (int k = 0; k < 8; k++)
            ck_assert_int_le(outcome(children[k]), round ? 0 : KERNELS);
        ck_assert_uint_eq(list_files(), KERNELS);
    }
}
END_TEST

START_TEST(it_can_be_turned_off) {
    start_empty();
    ck_assert_int_eq(run("off"), KERNELS);
    ck_assert_int_ne(access(folder, F_OK), 0);
    start_full();
    ck_assert_int_eq(run("0"), KERNELS);
    ck_assert_int_eq(run("lots"), WRONG);
}
END_TEST

START_TEST(truncated_files_are_rebuilt) {
    start_full();
    ck_assert_int_eq(truncate(files.gl_pathv[0], size_of(files.gl_pathv[0]) / 2), 0);
    ck_assert_int_eq(truncate(files.gl_pathv[1], 5), 0);
    expect_repair(2);
}
END_TEST

START_TEST(altered_files_are_rebuilt) {
    start_full();
    int file = open(files.gl_pathv[0], O_RDWR);
    off_t middle = size_of(files.gl_pathv[0]) / 2;
    unsigned char byte = 0;
    ck_assert_int_eq(pread(file, &byte, 1, middle), 1);
    byte ^= 1;
    ck_assert_int_eq(pwrite(file, &byte, 1, middle), 1);
    close(file);
    expect_repair(1);
    /* A sound file under another kernel's name. */
    ck_assert_int_eq(rename(files.gl_pathv[0], files.gl_pathv[1]), 0);
    expect_repair(2);
}
END_TEST

START_TEST(a_read_only_folder_is_still_read) {
    start_full();
    unlink(files.gl_pathv[0]);
    chmod(folder, 0555);
    unprivileged = true;
    int status = run("");
    unprivileged = false;
    chmod(folder, 0700);
    ck_assert_int_eq(status, 1);
    ck_assert_uint_eq(list_files(), KERNELS - 1);
}
END_TEST

START_TEST(a_file_in_place_of_the_folder_is_harmless) {
    start_empty();
    close(creat(folder, 0600));
    ck_assert_int_eq(run(""), KERNELS);
}
END_TEST

static const char *plant_old_file(const char *name, off_t bytes) {
    static char path[PATH_MAX];
    snprintf(path, sizeof path, "%s/%s", folder, name);
    int file = creat(path, 0600);
    ck_assert_int_eq(ftruncate(file, bytes), 0);
    futimens(file, (struct timespec[]){{.tv_sec = 1}, {.tv_sec = 1}});
    close(file);
    return path;
}

START_TEST(the_oldest_files_go_past_the_limit) {
    start_empty();
    mkdir(folder, 0700);
    plant_old_file("notes.txt", 8 << 20);
    const char *oldest = plant_old_file("0123456789abcdef0123456789abcdef.bin", 4 << 20);
    ck_assert_int_eq(run("4"), KERNELS);
    ck_assert_int_ne(access(oldest, F_OK), 0);
    ck_assert_uint_eq(list_files(), KERNELS + 1);
    ck_assert_int_eq(run("4"), 0);
}
END_TEST

HOST_TESTS(eight_processes_fill_it_at_once, it_can_be_turned_off, truncated_files_are_rebuilt,
           altered_files_are_rebuilt, a_read_only_folder_is_still_read,
           a_file_in_place_of_the_folder_is_harmless, the_oldest_files_go_past_the_limit)
