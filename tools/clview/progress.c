/* The terminal while a text runs: a line that follows a long loop, what the text prints, and
 * Ctrl-C. */
#include "tool.h"

#include <inttypes.h>
#include <signal.h>
#include <unistd.h>

#define FIRST_SECONDS 1.0
#define SECONDS_BETWEEN 0.2

static const char erase_line[] = "\r\033[K";

static volatile sig_atomic_t line_is_shown;
static bool printed;
static struct sigaction earlier_action;

void progress_erase(void) {
    if (line_is_shown)
        line_is_shown = write(STDERR_FILENO, erase_line, sizeof erase_line - 1) < 0;
}

/* Nothing is saved until the text has ended, so there is nothing to undo. Dying of the signal stops
 * a build or a long kernel too, and tells a shell to stop its script. */
static void interrupt(int number) {
    static const char message[] = "clview: interrupted; no output file was changed\n";
    progress_erase();
    if (write(STDERR_FILENO, message, sizeof message - 1) < 0)
        line_is_shown = false;
    raise(number);
}

void progress_start(Progress *progress) {
    *progress = (Progress){.on_terminal = isatty(STDERR_FILENO), .started = os_seconds()};
    progress->next_update = progress->started + FIRST_SECONDS;
    sigaction(SIGINT, NULL, &earlier_action);
    if (earlier_action.sa_handler != SIG_IGN)
        sigaction(SIGINT,
                  &(struct sigaction){.sa_handler = interrupt, .sa_flags = (int)SA_RESETHAND},
                  NULL);
}

void progress_finish(void) {
    progress_erase();
    sigaction(SIGINT, &earlier_action, NULL);
}

int progress_show(void *data, const clv_progress *state) {
    Progress *progress = data;
    if (!progress->on_terminal || state->trip_count == 0)
        return 0;
    double now = os_seconds();
    if (now < progress->next_update)
        return 0;
    progress->next_update = now + SECONDS_BETWEEN;
    line_is_shown = true;
    fprintf(stderr, "%strip %" PRId64, erase_line, state->trips_done + 1);
    if (state->trip_count > 0)
        fprintf(stderr, " of %" PRId64 " (%.0f%%)", state->trip_count,
                100 * (double)state->trips_done / (double)state->trip_count);
    fprintf(stderr, ", %.0f s", now - progress->started);
    return 0;
}

/* What the text prints must not run into the line. */
static ssize_t print_clear_of_line(void *stream, const char *bytes, size_t count) {
    progress_erase();
    printed = true;
    return fwrite(bytes, 1, count, stream) == count && fflush(stream) == 0 ? (ssize_t)count : 0;
}

bool progress_has_printed(void) {
    return printed;
}

FILE *progress_wrap(FILE *stream) {
    return fopencookie(stream, "w", (cookie_io_functions_t){.write = print_clear_of_line});
}

void progress_unwrap(FILE *wrapped) {
    fclose(wrapped);
}
