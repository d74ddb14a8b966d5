/* os.h for Linux. */
#include "os/os.h"

#include <dirent.h>
#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <linux/magic.h>
#include <locale.h>
#include <math.h>
#include <pthread.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <sys/vfs.h>
#include <time.h>
#include <unistd.h>

_Static_assert(OS_PATH_BYTES >= PATH_MAX, "realpath needs this much room");

static bool refuse(int number) {
    errno = number;
    return false;
}

OsText os_description(void) {
    struct utsname system = {0};
    uname(&system);
    OsText out;
    snprintf(out.text, sizeof out.text, "%s %s %s", system.sysname, system.release, system.machine);
    return out;
}

const char os_driver_advice[] =
    "Install your GPU's OpenCL driver (nvidia-opencl-icd, ROCm's rocm-opencl-runtime or "
    "intel-opencl-icd), or run on the CPU with `sudo apt install pocl-opencl-icd`. A driver that "
    "is "
    "installed needs its .icd file in /etc/OpenCL/vendors, or in OCL_ICD_VENDORS if that is set";

OsText os_error_text(int number) {
    OsText buffer, out;
    snprintf(out.text, sizeof out.text, "%s", strerror_r(number, buffer.text, sizeof buffer.text));
    return out;
}

/* ---- Time ---- */

double os_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

void os_sleep(int milliseconds) {
    nanosleep(&(struct timespec){milliseconds / 1000, milliseconds % 1000 * 1000000L}, NULL);
}

/* ---- The life of the process ---- */

void os_on_fork(void (*handler)(void)) {
    pthread_atfork(NULL, NULL, handler);
}

void os_on_exit(void (*handler)(void)) {
    atexit(handler);
}

static void (*first_exit_handler)(void);

static void end_thread(void *unused) {
    (void)unused;
    if (gettid() == getpid())
        first_exit_handler();
}

/* The C library's hook for C++'s thread_local destructors. Those of the main thread run at the
 * start of exit(), which no atexit handler can be sure to do. `library` is any address in it. */
extern int __cxa_thread_atexit_impl(void (*destructor)(void *), void *object, void *library);

void os_before_exit_handlers(void (*handler)(void)) {
    first_exit_handler = handler;
    __cxa_thread_atexit_impl(end_thread, NULL, &first_exit_handler);
}

/* ---- Memory ---- */

bool os_has_huge_pages(void) {
    return true;
}

void *os_allocate_pages(size_t alignment, size_t bytes) {
    void *pages = NULL;
    if (posix_memalign(&pages, alignment, bytes) != 0)
        return NULL;
    madvise(pages, bytes, MADV_HUGEPAGE);
    return pages;
}

void os_free_pages(void *pages) {
    free(pages);
}

bool os_is_readable(void *address) {
    void *word = NULL;
    struct iovec to = {&word, sizeof word}, from = {address, sizeof word};
    return process_vm_readv(getpid(), &to, 1, &from, 1, 0) >= 0 || errno != EFAULT;
}

/* ---- Numbers ---- */

int os_format(char *out, size_t bytes, const char *format, va_list arguments) {
    return vsnprintf(out, bytes, format, arguments);
}

void *os_plain_locale_begin(void) {
    locale_t plain = newlocale(LC_ALL_MASK, "C", (locale_t)0);
    return plain ? uselocale(plain) : NULL;
}

void os_plain_locale_end(void *earlier) {
    freelocale(uselocale(earlier));
}

/* lgamma would write the sign to a global, which threads share. */
double os_log_gamma(double a) {
    int sign;
    return lgamma_r(a, &sign);
}

/* ---- Paths ---- */

PRINTF_LIKE(3) static bool format_path(char *out, size_t bytes, const char *format, ...) {
    va_list arguments;
    va_start(arguments, format);
    int length = vsnprintf(out, bytes, format, arguments);
    va_end(arguments);
    return (size_t)length < bytes || refuse(ENAMETOOLONG);
}

bool os_path_setting(const char *name, char *out, size_t bytes) {
    const char *value = getenv(name);
    return format_path(out, bytes, "%s", value ? value : "");
}

bool os_cache_folder(const char *name, char *out, size_t bytes) {
    static const char *const places[][2] = {{"XDG_CACHE_HOME", ""}, {"HOME", "/.cache"}};
    for (size_t k = 0; k < sizeof places / sizeof *places; k++) {
        const char *base = secure_getenv(places[k][0]);
        if (base && base[0] == '/' && format_path(out, bytes, "%s%s/%s", base, places[k][1], name))
            return true;
    }
    return refuse(ENOENT);
}

bool os_absolute_path(const char *path, char *out, size_t bytes) {
    char base[OS_PATH_BYTES] = "";
    return (path[0] == '/' || getcwd(base, sizeof base)) &&
           format_path(out, bytes, "%s%s%s", base, *base ? "/" : "", path);
}

static bool starts_with(const char *text, const char *start) {
    return strncmp(text, start, strlen(start)) == 0;
}

bool os_is_stream(const char *path) {
    struct stat file;
    return strcmp(path, "/dev/stdout") == 0 || starts_with(path, "/dev/fd/") ||
           starts_with(path, "/proc/self/fd/") ||
           (stat(path, &file) == 0 && (S_ISFIFO(file.st_mode) || S_ISCHR(file.st_mode)));
}

static bool leads_to(const char *path, int descriptor) {
    struct stat named, held;
    return stat(path, &named) == 0 && fstat(descriptor, &held) == 0 &&
           named.st_dev == held.st_dev && named.st_ino == held.st_ino;
}

bool os_is_standard_output(const char *path) {
    return leads_to(path, STDOUT_FILENO);
}

/* ---- Files ---- */

/* Takes over the descriptor, which is -1 with errno set if opening it failed. */
static FILE *stream_on(int descriptor, const char *mode) {
    FILE *stream = descriptor < 0 ? NULL : fdopen(descriptor, mode);
    if (!stream && descriptor >= 0)
        close(descriptor);
    return stream;
}

FILE *os_open(const char *path, OsAccess access) {
    if (access != OS_READ_AND_TOUCH)
        return fopen(path, access == OS_READ ? "rbe" : "wbe");
    int descriptor = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK);
    if (descriptor >= 0)
        futimens(descriptor, NULL);
    return stream_on(descriptor, "rb");
}

FILE *os_open_unique(char *path) {
    return stream_on(mkostemp(path, O_CLOEXEC), "wb");
}

FILE *os_open_scratch(void) {
    return stream_on(memfd_create("clview", MFD_CLOEXEC), "w+b");
}

int64_t os_file_size(FILE *stream) {
    struct stat file;
    return fstat(fileno(stream), &file) == 0 && S_ISREG(file.st_mode) ? file.st_size : -1;
}

bool os_rename(const char *from, const char *to) {
    return rename(from, to) == 0;
}

bool os_remove(const char *path) {
    return unlink(path) == 0;
}

bool os_make_folder(const char *path, bool for_user_alone) {
    return mkdir(path, for_user_alone ? S_IRWXU : ACCESSPERMS) == 0;
}

bool os_list_folder(const char *path, void (*visit)(void *data, const OsEntry *entry), void *data) {
    DIR *folder = opendir(path);
    if (!folder)
        return false;
    for (const struct dirent *next; (next = readdir(folder));) {
        struct stat file;
        if (strcmp(next->d_name, ".") == 0 || strcmp(next->d_name, "..") == 0 ||
            fstatat(dirfd(folder), next->d_name, &file, AT_SYMLINK_NOFOLLOW) != 0)
            continue;
        int64_t microseconds = file.st_mtim.tv_sec * INT64_C(1000000) + file.st_mtim.tv_nsec / 1000;
        visit(data, &(OsEntry){next->d_name, file.st_size, microseconds});
    }
    closedir(folder);
    return true;
}

/* ---- Replacing a file ---- */

#define OPEN_FILES "/proc/self/fd"

/* The kernel's own limit. */
enum { MAX_LINKS = 40 };

static bool join_path(const char *folder, const char *name, char path[OS_PATH_BYTES]) {
    const char *start = name[0] == '/' ? "" : folder;
    const char *slash = start[0] == '\0' || strcmp(start, "/") == 0 ? "" : "/";
    return format_path(path, OS_PATH_BYTES, "%s%s%s", start, slash, name);
}

/* Resolves all of `path` but its last name. */
static bool resolve_folder(const char *path, OsTarget *target) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (name[0] == '\0')
        return refuse(slash ? EISDIR : ENOENT);
    char folder[OS_PATH_BYTES];
    return format_path(folder, sizeof folder, "%.*s.", (int)(name - path), path) &&
           realpath(folder, target->folder) && join_path(target->folder, name, target->path);
}

/* A link there stands for a file that is open. Its holder would never see a replacement. */
static bool is_in_proc(const char *folder) {
    struct statfs system;
    return statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

static FILE *standard_stream(const char *link_in_proc) {
    const char *name = strrchr(link_in_proc, '/') + 1;
    if (strcmp(name, "1") == 0 && leads_to(link_in_proc, STDOUT_FILENO))
        return stdout;
    return strcmp(name, "2") == 0 && leads_to(link_in_proc, STDERR_FILENO) ? stderr : NULL;
}

/* Follows them as opening the path would, those that lead to no file yet included. */
static bool follow_links(const char *path, OsTarget *target) {
    char link[OS_PATH_BYTES], next[OS_PATH_BYTES];
    for (int links = 0; links <= MAX_LINKS; links++) {
        if (!resolve_folder(path, target))
            return false;
        ssize_t length = readlink(target->path, link, sizeof link - 1);
        if (length < 0)
            return true;
        if (is_in_proc(target->folder)) {
            target->kind = OS_TARGET_IN_PLACE;
            target->standard = standard_stream(target->path);
            return true;
        }
        link[length] = '\0';
        if (!join_path(target->folder, link, next))
            return false;
        path = next;
    }
    return refuse(ELOOP);
}

bool os_find_target(const char *path, OsTarget *target) {
    *target = (OsTarget){.kind = OS_TARGET_NEW};
    struct stat file = {0};
    if (stat(path, &file) == 0)
        target->kind = S_ISREG(file.st_mode) ? OS_TARGET_FILE : OS_TARGET_IN_PLACE;
    else if (errno != ENOENT)
        return false;
    if (S_ISDIR(file.st_mode))
        return refuse(EISDIR);
    target->mode = file.st_mode & ACCESSPERMS;
    /* A rename would replace a write-protected file without a word. */
    return follow_links(path, target) && (target->kind == OS_TARGET_NEW || target->standard ||
                                          faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) == 0);
}

static FILE *stream_on_copy(int descriptor) {
    return stream_on(fcntl(descriptor, F_DUPFD_CLOEXEC, 0), "wb");
}

/* A standard stream is not opened again, which would overwrite what the program has put there. */
FILE *os_open_in_place(const OsTarget *target) {
    if (!target->standard)
        return stream_on(open(target->path, O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC), "wb");
    if (fflush(target->standard) != 0)
        return NULL;
    return stream_on_copy(target->standard == stdout ? STDOUT_FILENO : STDERR_FILENO);
}

/* The draft has no name until it is complete. mkstemp's files have one, and are private whatever
 * the umask says. */
bool os_draft_open(const OsTarget *target, OsDraft *draft) {
    *draft = (OsDraft){.descriptor = -1};
    uint64_t tag = 0;
    if (getrandom(&tag, sizeof tag, 0) < 0 ||
        !format_path(draft->path, sizeof draft->path, "%s/clview-%016" PRIx64 ".tmp",
                     target->folder, tag))
        return false;
    mode_t mode = target->kind == OS_TARGET_FILE ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    if (access(OPEN_FILES, X_OK) == 0)
        draft->descriptor = open(target->folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    /* NFS and FAT have no nameless files. */
    if (draft->descriptor < 0) {
        draft->descriptor = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        draft->named = draft->descriptor >= 0;
    }
    return draft->descriptor >= 0;
}

FILE *os_draft_stream(const OsDraft *draft) {
    return stream_on_copy(draft->descriptor);
}

static bool draft_link(const OsDraft *draft, const char *path) {
    char source[sizeof OPEN_FILES + 16];
    snprintf(source, sizeof source, OPEN_FILES "/%d", draft->descriptor);
    return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* A link can't replace a file, so the draft has a name of its own between two system calls. This
 * thread's signals wait until those are over. */
static bool draft_rename(OsDraft *draft, const char *path) {
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    draft->named = draft->named || draft_link(draft, draft->path);
    bool renamed = draft->named && os_rename(draft->path, path);
    int cause = errno;
    draft->named = draft->named && !renamed;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return renamed || refuse(cause);
}

bool os_draft_commit(OsDraft *draft, const OsTarget *target) {
    /* This may fail: some file systems lack modes. */
    if (target->kind == OS_TARGET_FILE)
        fchmod(draft->descriptor, target->mode);
    if (fsync(draft->descriptor) != 0)
        return false;
    return (target->kind == OS_TARGET_NEW && !draft->named && draft_link(draft, target->path)) ||
           draft_rename(draft, target->path);
}

void os_draft_close(const OsDraft *draft) {
    close(draft->descriptor);
    if (draft->named)
        unlink(draft->path);
}

/* ---- For a program's terminal ---- */

/* Arguments and streams are plain bytes already. */
bool os_start_program(int *count, char ***arguments) {
    (void)count;
    (void)arguments;
    return true;
}

bool os_has_terminal(void) {
    return isatty(STDERR_FILENO);
}

bool os_write_error(const char *text) {
    return write(STDERR_FILENO, text, strlen(text)) >= 0;
}

static void (*interrupt_handler)(void);
static struct sigaction earlier_action;

/* Dying of the signal tells a shell to stop its script. */
static void interrupt(int number) {
    interrupt_handler();
    raise(number);
}

void os_catch_interrupt(void (*handler)(void)) {
    interrupt_handler = handler;
    sigaction(SIGINT, NULL, &earlier_action);
    if (earlier_action.sa_handler != SIG_IGN)
        sigaction(SIGINT,
                  &(struct sigaction){.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND},
                  NULL);
}

void os_release_interrupt(void) {
    sigaction(SIGINT, &earlier_action, NULL);
}

static ssize_t hand_over(void *cookie, const char *bytes, size_t count) {
    const OsRelay *relay = cookie;
    return relay->receive(relay->data, bytes, count) ? (ssize_t)count : 0;
}

bool os_relay_open(OsRelay *relay) {
    relay->stream = fopencookie(relay, "w", (cookie_io_functions_t){.write = hand_over});
    return relay->stream != NULL;
}

void os_relay_close(OsRelay *relay) {
    fclose(relay->stream);
}
