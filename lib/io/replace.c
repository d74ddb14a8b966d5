#include "io/replace.h"

/* The stream is NULL, with errno set, if opening it failed. */
static clv_status write_and_close(FILE *stream, bool fresh, FileWriter writer,
                                  const void *contents) {
    if (!stream)
        return file_error();
    clv_status status = writer(stream, fresh, contents);
    return fclose(stream) != 0 && status == CLV_OK ? file_error() : status;
}

clv_status file_replace(const char *path, FileWriter writer, const void *contents) {
    OsTarget target;
    if (!os_find_target(path, &target))
        return file_error();
    if (target.kind == OS_TARGET_IN_PLACE)
        return write_and_close(os_open_in_place(&target), false, writer, contents);
    OsDraft draft;
    if (!os_draft_open(&target, &draft))
        return file_error();
    clv_status status = write_and_close(os_draft_stream(&draft), true, writer, contents);
    if (status == CLV_OK && !os_draft_commit(&draft, &target))
        status = file_error();
    os_draft_close(&draft);
    return status;
}

clv_status file_check(const char *path, OsTarget *target) {
    if (!os_find_target(path, target))
        return file_error();
    if (target->kind == OS_TARGET_IN_PLACE)
        return CLV_OK;
    OsDraft draft;
    if (!os_draft_open(target, &draft))
        return file_error();
    os_draft_close(&draft);
    return CLV_OK;
}
