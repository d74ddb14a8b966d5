#include "io/target.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <linux/magic.h>
#include <stdlib.h>
#include <string.h>
#include <sys/vfs.h>
#include <unistd.h>

/* The kernel's own limit. */
enum { MAX_LINKS = 40 };

static clv_status refuse(int number) {
    char buffer[128];
    return error_set(number == ENOMEM ? CLV_ERR_MEMORY : CLV_ERR_FILE, "%s",
                     strerror_r(number, buffer, sizeof buffer));
}

clv_status file_error(void) {
    return refuse(errno);
}

static clv_status join_path(const char *folder, const char *name, char path[PATH_MAX]) {
    const char *start = name[0] == '/' ? "" : folder;
    const char *slash = start[0] == '\0' || strcmp(start, "/") == 0 ? "" : "/";
    int length = snprintf(path, PATH_MAX, "%s%s%s", start, slash, name);
    return length < PATH_MAX ? CLV_OK : refuse(ENAMETOOLONG);
}

/* Resolves all of `path` but its last name. */
static clv_status resolve_folder(const char *path, Target *target) {
    const char *slash = strrchr(path, '/');
    const char *name = slash ? slash + 1 : path;
    if (name[0] == '\0')
        return refuse(slash ? EISDIR : ENOENT);
    char folder[PATH_MAX];
    if (snprintf(folder, sizeof folder, "%.*s.", (int)(name - path), path) >= PATH_MAX)
        return refuse(ENAMETOOLONG);
    if (!realpath(folder, target->folder))
        return file_error();
    return join_path(target->folder, name, target->path);
}

/* A link there stands for a file that is open. Its holder would never see a replacement. */
static bool is_in_proc(const char *folder) {
    struct statfs system;
    return statfs(folder, &system) == 0 && system.f_type == PROC_SUPER_MAGIC;
}

static FILE *standard_stream(const Target *target) {
    const char *name = strrchr(target->path, '/') + 1;
    bool output = strcmp(name, "1") == 0;
    struct stat own;
    if ((!output && strcmp(name, "2") != 0) ||
        fstat(output ? STDOUT_FILENO : STDERR_FILENO, &own) != 0 ||
        own.st_dev != target->file.st_dev || own.st_ino != target->file.st_ino)
        return NULL;
    return output ? stdout : stderr;
}

static clv_status follow_links(const char *path, Target *target) {
    char link[PATH_MAX], next[PATH_MAX];
    for (int links = 0; links <= MAX_LINKS; links++) {
        TRY(resolve_folder(path, target));
        ssize_t length = readlink(target->path, link, sizeof link - 1);
        if (length < 0)
            return CLV_OK;
        if (is_in_proc(target->folder)) {
            target->kind = TARGET_IN_PLACE;
            target->standard = standard_stream(target);
            return CLV_OK;
        }
        link[length] = '\0';
        TRY(join_path(target->folder, link, next));
        path = next;
    }
    return refuse(ELOOP);
}

clv_status target_find(const char *path, Target *target) {
    *target = (Target){.kind = TARGET_NEW};
    if (stat(path, &target->file) == 0)
        target->kind = S_ISREG(target->file.st_mode) ? TARGET_FILE : TARGET_IN_PLACE;
    else if (errno != ENOENT)
        return file_error();
    if (S_ISDIR(target->file.st_mode))
        return refuse(EISDIR);
    TRY(follow_links(path, target));
    /* A rename would replace a write-protected file without a word. */
    if (target->kind != TARGET_NEW && !target->standard &&
        faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0)
        return file_error();
    return CLV_OK;
}
