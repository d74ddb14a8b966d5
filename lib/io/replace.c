#include "io/replace.h"

#include "base/error.h"

#include <errno.h>
#include <fcntl.h>
#include <inttypes.h>
#include <limits.h>
#include <stdlib.h>
#include <string.h>
#include <sys/random.h>
#include <sys/stat.h>
#include <unistd.h>

clv_status file_error(void) {
    char buffer[128];
    return error_set(errno == ENOMEM ? CLV_ERR_MEMORY : CLV_ERR_FILE, "%s",
                     strerror_r(errno, buffer, sizeof buffer));
}

/* Makes an empty file in the folder of `path`, since a rename is atomic only within one file
 * system. Not mkstemp, whose files are private whatever the umask says. */
static clv_status create_beside(const char *path, const struct stat *old, char name[PATH_MAX]) {
    uint64_t tag = 0;
    if (getrandom(&tag, sizeof tag, 0) < 0)
        return file_error();
    const char *slash = strrchr(path, '/');
    int folder = slash ? (int)(slash + 1 - path) : 0;
    if (snprintf(name, PATH_MAX, "%.*s.clview-%016" PRIx64, folder, path, tag) >= PATH_MAX)
        return error_set(CLV_ERR_FILE, "the path is too long");
    int descriptor =
        open(name, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, old ? S_IRUSR | S_IWUSR : DEFFILEMODE);
    if (descriptor < 0)
        return file_error();
    close(descriptor);
    return CLV_OK;
}

static clv_status commit(const char *temporary, const char *target, const struct stat *old) {
    int descriptor = open(temporary, O_RDONLY | O_CLOEXEC);
    if (descriptor < 0)
        return file_error();
    if (old)
        fchmod(descriptor, old->st_mode & ACCESSPERMS); /* may fail: some file systems lack modes */
    clv_status status =
        fsync(descriptor) == 0 && rename(temporary, target) == 0 ? CLV_OK : file_error();
    close(descriptor);
    return status;
}

clv_status file_replace(const char *path, FileWriter writer, void *contents) {
    struct stat found;
    const struct stat *old = stat(path, &found) == 0 ? &found : NULL;
    if (old && !S_ISREG(old->st_mode))
        return writer(path, contents);

    char resolved[PATH_MAX], temporary[PATH_MAX];
    /* A rename would replace a write-protected file without a word. */
    if (old && (!realpath(path, resolved) || faccessat(AT_FDCWD, path, W_OK, AT_EACCESS) != 0))
        return file_error();
    const char *target = old ? resolved : path;
    TRY(create_beside(target, old, temporary));
    clv_status status = writer(temporary, contents);
    if (status == CLV_OK)
        status = commit(temporary, target, old);
    if (status != CLV_OK)
        unlink(temporary);
    return status;
}
