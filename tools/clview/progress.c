/* The terminal while a text runs: a line that follows a long loop, what the text prints, and
 * Ctrl-C. */
#include "tool.h"

#include <inttypes.h>
#include <stdatomic.h>

#define FIRST_SECONDS 1.0
#define SECONDS_BETWEEN 0.2

static const char erase_line[] = "\r\033[K";

/* Ctrl-C and the relay reach these from a signal handler or from other threads. */
static atomic_bool line_is_shown, printed;
static OsRelay relay;

void progress_erase(void) {
    if (line_is_shown)
        line_is_shown = !os_write_error(erase_line);
}

/* Nothing is saved until the text has ended, so there is nothing to undo. The process then ends at
 * once, which stops a build or a long kernel too. */
static void say_interrupted(void) {
    progress_erase();
    os_write_error("clview: interrupted; no output file was changed\n");
}

void progress_start(Progress *progress) {
    *progress = (Progress){.on_terminal = os_has_terminal(), .started = os_seconds()};
    progress->next_update = progress->started + FIRST_SECONDS;
    os_catch_interrupt(say_interrupted);
}

void progress_finish(void) {
    progress_erase();
    os_release_interrupt();
}

int progress_show(void *data, const clv_progress *state) {
    Progress *progress = data;
    if (!progress->on_terminal || state->trip_count == 0)
        return 0;
    double now = os_seconds();
    if (now < progress->next_update)
        return 0;
    progress->next_update = now + SECONDS_BETWEEN;
    char share[64] = "", line[128];
    if (state->trip_count > 0)
        snprintf(share, sizeof share, " of %" PRId64 " (%.0f%%)", state->trip_count,
                 100 * (double)state->trips_done / (double)state->trip_count);
    /* One write, which another thread's can't split. */
    snprintf(line, sizeof line, "%strip %" PRId64 "%s, %.0f s", erase_line, state->trips_done + 1,
             share, now - progress->started);
    line_is_shown = true;
    os_write_error(line);
    return 0;
}

/* What the text prints must not run into the line. */
static bool print_clear_of_line(void *stream, const char *bytes, size_t count) {
    progress_erase();
    printed = true;
    return fwrite(bytes, 1, count, stream) == count && fflush(stream) == 0;
}

bool progress_has_printed(void) {
    return printed;
}

FILE *progress_wrap(FILE *stream) {
    relay = (OsRelay){.receive = print_clear_of_line, .data = stream};
    return os_relay_open(&relay) ? relay.stream : NULL;
}

void progress_unwrap(void) {
    os_relay_close(&relay);
}
