/* os.h for Linux. */
#include "os/os.h"

#include <errno.h>
#include <locale.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>
#include <sys/mman.h>
#include <sys/stat.h>
#include <sys/uio.h>
#include <sys/utsname.h>
#include <time.h>
#include <unistd.h>

OsText os_description(void) {
    struct utsname system = {0};
    uname(&system);
    OsText out;
    snprintf(out.text, sizeof out.text, "%s %s %s", system.sysname, system.release, system.machine);
    return out;
}

/* ---- Time ---- */

double os_seconds(void) {
    struct timespec now;
    clock_gettime(CLOCK_MONOTONIC, &now);
    return (double)now.tv_sec + 1e-9 * (double)now.tv_nsec;
}

/* ---- Memory ---- */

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

/* ---- Files ---- */

FILE *os_open(const char *path, OsAccess access) {
    return fopen(path, access == OS_READ ? "rbe" : "wbe");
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
