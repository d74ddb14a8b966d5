/* All that the library and the tool ask of the operating system, beyond C11 and POSIX threads.
 *
 * posix.c and windows.c each define the whole of it, and the build takes one. Paths and texts are
 * UTF-8. A function that fails returns false or NULL and sets errno; it records no clview error. */
#ifndef CLVIEW_OS_OS_H
#define CLVIEW_OS_OS_H

#include <stdbool.h>
#include <stddef.h>
#include <stdint.h>
#include <stdio.h>

/* Has the compiler check a function's format, which is its parameter number `format_at`. To mingw's
 * GCC, `printf` means Microsoft's old dialect, so its stdio.h names the one in use. */
#ifdef __MINGW_PRINTF_FORMAT
#define PRINTF_LIKE(format_at) \
    __attribute__((format(__MINGW_PRINTF_FORMAT, (format_at), (format_at) + 1)))
#else
#define PRINTF_LIKE(format_at) __attribute__((format(printf, (format_at), (format_at) + 1)))
#endif

/* The room for a path, with its terminator. */
enum { OS_PATH_BYTES = 4096 };

typedef struct OsText {
    char text[256];
} OsText;

/* The system's name, release and processor, as in "Linux 6.1.0 x86_64". */
OsText os_description(void);

/* ---- Time ---- */

/* Seconds since some moment, on a clock that never steps back. */
double os_seconds(void);

/* ---- Memory ---- */

/* Memory for a large array, on huge pages where the system gives them. */
void *os_allocate_pages(size_t alignment, size_t bytes);
void os_free_pages(void *pages);

/* Whether a pointer can be read from `address` without a crash. */
bool os_is_readable(void *address);

/* ---- Numbers ---- */

/* Between these two, the calling thread prints and reads numbers as the "C" locale does. The first
 * returns what the second needs to restore the thread's own, or NULL if memory ran out. */
void *os_plain_locale_begin(void);
void os_plain_locale_end(void *earlier);

/* lgamma, which any number of threads may call. */
double os_log_gamma(double a);

/* ---- Files ---- */

typedef enum OsAccess { OS_READ, OS_WRITE } OsAccess;

/* A binary stream, which child processes don't inherit. OS_WRITE makes the file or empties it. */
FILE *os_open(const char *path, OsAccess access);

/* Whether the path stands for a pipe, a device or an open descriptor. */
bool os_is_stream(const char *path);

#endif
