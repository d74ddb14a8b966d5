/* Starts to save to the path that it is given, and then ends as if killed, with no cleaning up. */
#include "io/replace.h"

#include <stdlib.h>

static clv_status write_and_die(FILE *stream, bool fresh, const void *contents) {
    if (fresh && fputs(contents, stream) >= 0 && fflush(stream) == 0)
        _Exit(EXIT_SUCCESS);
    return file_error();
}

int main(int count, char **arguments) {
    if (os_start_program(&count, &arguments) && count == 2)
        file_replace(arguments[1], write_and_die, "half");
    fprintf(stderr, "the save did not start: %s\n", error_message());
    return EXIT_FAILURE;
}
