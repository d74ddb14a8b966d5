/* The new file, or draft, is made in the target's folder, since a rename is atomic only within one
 * file system. It has no name until it is complete, so it vanishes however the process ends. */
#include "io/replace.h"

#include "base/error.h"

#include <fcntl.h>
#include <inttypes.h>
#include <signal.h>
#include <sys/random.h>
#include <unistd.h>

#define OPEN_FILES "/proc/self/fd"

typedef struct Draft {
    int descriptor;
    bool named;          /* whether `path` exists */
    char path[PATH_MAX]; /* not hidden, so that one that is ever left behind is seen */
} Draft;

/* Not mkstemp, whose files are private whatever the umask says. */
static clv_status draft_open(const Target *target, Draft *draft) {
    *draft = (Draft){.descriptor = -1};
    uint64_t tag = 0;
    if (getrandom(&tag, sizeof tag, 0) < 0)
        return file_error();
    if (snprintf(draft->path, PATH_MAX, "%s/clview-%016" PRIx64 ".tmp", target->folder, tag) >=
        PATH_MAX)
        return error_set(CLV_ERR_FILE, "the path is too long");
    mode_t mode = target->kind == TARGET_FILE ? S_IRUSR | S_IWUSR : DEFFILEMODE;
    if (access(OPEN_FILES, X_OK) == 0)
        draft->descriptor = open(target->folder, O_WRONLY | O_TMPFILE | O_CLOEXEC, mode);
    /* NFS and FAT have no nameless files. */
    if (draft->descriptor < 0) {
        draft->descriptor = open(draft->path, O_WRONLY | O_CREAT | O_EXCL | O_CLOEXEC, mode);
        draft->named = draft->descriptor >= 0;
    }
    return draft->descriptor < 0 ? file_error() : CLV_OK;
}

static void draft_close(const Draft *draft) {
    close(draft->descriptor);
    if (draft->named)
        unlink(draft->path);
}

static bool draft_link(const Draft *draft, const char *path) {
    char source[sizeof OPEN_FILES + 16];
    snprintf(source, sizeof source, OPEN_FILES "/%d", draft->descriptor);
    return linkat(AT_FDCWD, source, AT_FDCWD, path, AT_SYMLINK_FOLLOW) == 0;
}

/* A link can't replace a file, so the draft has a name of its own between two system calls. This
 * thread's signals wait until those are over. */
static clv_status draft_rename(Draft *draft, const char *path) {
    sigset_t all, usual;
    sigfillset(&all);
    pthread_sigmask(SIG_BLOCK, &all, &usual);
    draft->named = draft->named || draft_link(draft, draft->path);
    clv_status status = draft->named && rename(draft->path, path) == 0 ? CLV_OK : file_error();
    draft->named = draft->named && status != CLV_OK;
    pthread_sigmask(SIG_SETMASK, &usual, NULL);
    return status;
}

static clv_status draft_commit(Draft *draft, const Target *target) {
    /* This may fail: some file systems lack modes. */
    if (target->kind == TARGET_FILE)
        fchmod(draft->descriptor, target->file.st_mode & ACCESSPERMS);
    if (fsync(draft->descriptor) != 0)
        return file_error();
    if (target->kind == TARGET_NEW && !draft->named && draft_link(draft, target->path))
        return CLV_OK;
    return draft_rename(draft, target->path);
}

static int duplicate(int descriptor) {
    return fcntl(descriptor, F_DUPFD_CLOEXEC, 0);
}

/* Closes the descriptor, which is -1 with errno set if opening it failed. */
static clv_status write_and_close(int descriptor, bool fresh, FileWriter writer,
                                  const void *contents) {
    if (descriptor < 0)
        return file_error();
    FILE *stream = fdopen(descriptor, "wb");
    if (!stream) {
        clv_status status = file_error();
        close(descriptor);
        return status;
    }
    clv_status status = writer(stream, fresh, contents);
    return fclose(stream) != 0 && status == CLV_OK ? file_error() : status;
}

/* A standard stream is not opened again, which would overwrite what the program has put there. */
static int open_in_place(const Target *target) {
    if (!target->standard)
        return open(target->path, O_WRONLY | O_TRUNC | O_NOCTTY | O_CLOEXEC);
    if (fflush(target->standard) != 0)
        return -1;
    return duplicate(target->standard == stdout ? STDOUT_FILENO : STDERR_FILENO);
}

clv_status file_replace(const char *path, FileWriter writer, const void *contents) {
    Target target;
    Draft draft;
    TRY(target_find(path, &target));
    if (target.kind == TARGET_IN_PLACE)
        return write_and_close(open_in_place(&target), false, writer, contents);
    TRY(draft_open(&target, &draft));
    clv_status status = write_and_close(duplicate(draft.descriptor), true, writer, contents);
    if (status == CLV_OK)
        status = draft_commit(&draft, &target);
    draft_close(&draft);
    return status;
}

clv_status file_check(const char *path, Target *target) {
    TRY(target_find(path, target));
    if (target->kind == TARGET_IN_PLACE)
        return CLV_OK;
    Draft draft;
    TRY(draft_open(target, &draft));
    draft_close(&draft);
    return CLV_OK;
}
