/* All that the library and the tool ask of the operating system, beyond C11 and POSIX threads.
 *
 * posix.c defines the whole of it, and so do windows.c and windows_printf.c together. Paths and
 * texts are UTF-8. A function that fails returns false or NULL and sets errno; it records no clview
 * error. */
#ifndef CLVIEW_OS_OS_H
#define CLVIEW_OS_OS_H

#include <stdarg.h>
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

/* Tells a user who has no OpenCL driver how to get one. */
extern const char os_driver_advice[];

/* The message for a value of errno. Any thread may call it. */
OsText os_error_text(int number);

/* ---- Time ---- */

/* Seconds since some moment, on a clock that never steps back. */
double os_seconds(void);

void os_sleep(int milliseconds);

/* ---- The life of the process ---- */

/* Has `handler` called in each child that is forked from now on. */
void os_on_fork(void (*handler)(void));

/* These two are for waiting on other threads as the process ends. Windows stops those threads
 * before it tells a library of the end, so there neither handler is ever called.
 *
 * The first is atexit. The second keeps one handler, which runs before all of those if the main
 * thread ends the process. Call it from a constructor. */
void os_on_exit(void (*handler)(void));
void os_before_exit_handlers(void (*handler)(void));

/* ---- Memory ---- */

bool os_has_huge_pages(void);

/* Memory for a large array, on huge pages where the system gives them. */
void *os_allocate_pages(size_t alignment, size_t bytes);
void os_free_pages(void *pages);

/* Whether a pointer can be read from `address` without a crash. True if the system won't say. */
bool os_is_readable(void *address);

/* ---- Numbers ---- */

/* vsnprintf that also takes up to 9 numbered arguments, as in "%2$s %1$d", which POSIX has and
 * Windows lacks. A format that numbers them has no `*` for a width. */
int os_format(char *out, size_t bytes, const char *format, va_list arguments);

/* Between these two, the calling thread prints and reads numbers as the "C" locale does. The first
 * returns what the second needs to restore the thread's own, or NULL if memory ran out. */
void *os_plain_locale_begin(void);
void os_plain_locale_end(void *earlier);

/* lgamma, which any number of threads may call. */
double os_log_gamma(double a);

/* ---- Paths ---- */

/* Each of these fills `out`, and fails if the result takes more than `bytes`. A slash and a name
 * can be added to what they give. */

/* An environment variable that holds a path. Gives "" if it is not set. */
bool os_path_setting(const char *name, char *out, size_t bytes);

/* The folder `name` among the user's caches: in XDG_CACHE_HOME, ~/.cache or LOCALAPPDATA. */
bool os_cache_folder(const char *name, char *out, size_t bytes);

/* A path that means the same as `path` does now, whatever the working folder becomes. Slashes
 * separate its names. */
bool os_absolute_path(const char *path, char *out, size_t bytes);

/* Whether the path stands for a pipe, a device or an open descriptor. */
bool os_is_stream(const char *path);

/* Whether the path leads to the file or pipe that standard output does. */
bool os_is_standard_output(const char *path);

/* ---- Files ---- */

/* All streams are binary, and child processes don't inherit them. */

typedef enum OsAccess {
    OS_READ,
    OS_READ_AND_TOUCH, /* sets the file's time to now if it can, and never waits for a pipe */
    OS_WRITE,          /* makes the file, or empties it */
} OsAccess;

FILE *os_open(const char *path, OsAccess access);

/* Makes a file for the user alone. `path` ends in XXXXXX, which is changed to make a new name. */
FILE *os_open_unique(char *path);

/* An empty file for writing and reading, which is gone once it is closed. */
FILE *os_open_scratch(void);

/* -1 unless the stream is a regular file. */
int64_t os_file_size(FILE *stream);

/* Replaces any file at `to`, in one step. */
bool os_rename(const char *from, const char *to);
bool os_remove(const char *path);
bool os_make_folder(const char *path, bool for_user_alone);

typedef struct OsEntry {
    const char *name;
    int64_t bytes;
    int64_t time; /* when it was last written or touched; greater is later */
} OsEntry;

/* Visits each entry of a folder but "." and "..". An entry lasts only for its visit. */
bool os_list_folder(const char *path, void (*visit)(void *data, const OsEntry *entry), void *data);

/* ---- Replacing a file ---- */

typedef enum OsTargetKind {
    OS_TARGET_NEW,      /* no file is there yet */
    OS_TARGET_FILE,     /* a regular file, which is replaced */
    OS_TARGET_IN_PLACE, /* a pipe, a device, or an open descriptor such as /dev/stdout */
} OsTargetKind;

/* Where a save to some path goes. */
typedef struct OsTarget {
    OsTargetKind kind;
    unsigned mode;              /* the POSIX permissions of an OS_TARGET_FILE */
    FILE *standard;             /* stdout or stderr if the path stands for one, else NULL */
    char folder[OS_PATH_BYTES]; /* absolute, with no links */
    char path[OS_PATH_BYTES];   /* the file in that folder */
} OsTarget;

/* Follows symbolic links. Refuses a folder, and a file that may not be written. */
bool os_find_target(const char *path, OsTarget *target);

/* A stream that writes to an OS_TARGET_IN_PLACE. */
FILE *os_open_in_place(const OsTarget *target);

/* A draft is the new file while it is being written. It lies in the target's folder, since a rename
 * is atomic only within one file system. Until it is committed, it vanishes however the process
 * ends, where the file system allows that. */
typedef struct OsDraft {
    int descriptor;
    bool named;               /* whether closing it must remove `path` */
    char path[OS_PATH_BYTES]; /* not hidden, so that one that is ever left behind is seen */
} OsDraft;

bool os_draft_open(const OsTarget *target, OsDraft *draft);

/* A stream that writes to the draft. Close it before the draft is committed. */
FILE *os_draft_stream(const OsDraft *draft);

/* Puts the draft on the disk, and then in the target's place, with the old file's permissions. */
bool os_draft_commit(OsDraft *draft, const OsTarget *target);

/* Ends each draft that was opened. One that was not committed is deleted. */
void os_draft_close(const OsDraft *draft);

/* ---- For a program's terminal ---- */

/* Call first in main. Makes the arguments UTF-8, standard output binary, and the terminal ready for
 * UTF-8 and for escape sequences. */
bool os_start_program(int *count, char ***arguments);

/* Whether standard error is a terminal that takes escape sequences. */
bool os_has_terminal(void);

/* Writes to standard error without stdio, so a handler of Ctrl-C may call it. */
bool os_write_error(const char *text);

/* Between these two, Ctrl-C calls `handler`, as a signal's handler or in another thread, and then
 * ends the process as it would have. If Ctrl-C was being ignored, it still is. */
void os_catch_interrupt(void (*handler)(void));
void os_release_interrupt(void);

/* A relay is a stream that hands what is written to a function, which may run in another thread and
 * returns whether it succeeded. Closing it waits until all has been handed over. */
typedef struct OsRelay {
    bool (*receive)(void *data, const char *bytes, size_t count);
    void *data;
    FILE *stream; /* set by os_relay_open */
    void *thread; /* the system's own, as is the next */
    int source;
} OsRelay;

bool os_relay_open(OsRelay *relay);
void os_relay_close(OsRelay *relay);

#endif
