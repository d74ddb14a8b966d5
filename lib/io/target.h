/* Where a save to a path goes. */
#ifndef CLVIEW_IO_TARGET_H
#define CLVIEW_IO_TARGET_H

#include <clview/types.h>
#include <limits.h>
#include <sys/stat.h>

typedef enum TargetKind {
    TARGET_NEW,      /* no file is there yet */
    TARGET_FILE,     /* a regular file, which is replaced */
    TARGET_IN_PLACE, /* a pipe, a device, or an open descriptor such as /dev/stdout */
} TargetKind;

typedef struct Target {
    TargetKind kind;
    struct stat file;      /* unless TARGET_NEW */
    FILE *standard;        /* stdout or stderr if the path stands for one, else NULL */
    char folder[PATH_MAX]; /* absolute, with no links */
    char path[PATH_MAX];   /* the file in that folder */
} Target;

/* Follows symbolic links as opening the path would, those that lead to no file yet included.
 * Refuses a folder, and a file that may not be written. */
clv_status target_find(const char *path, Target *target);

/* CLV_ERR_FILE, with errno's message. */
clv_status file_error(void);

#endif
