/* The benchmark's report, as text or as JSON. */
#include "bench.h"

#include <inttypes.h>
#include <math.h>
#include <stdlib.h>
#include <string.h>

static void print_json_string(const char *text, size_t length) {
    putchar('"');
    for (size_t k = 0; k < length; k++) {
        unsigned char byte = (unsigned char)text[k];
        if (byte < ' ' || byte == '"' || byte == '\\')
            printf("\\u%04x", byte);
        else
            putchar(byte);
    }
    putchar('"');
}

/* `before` is the punctuation in front of the key. */
static void json_text(const char *before, const char *key, const char *text) {
    printf("%s\"%s\": ", before, key);
    print_json_string(text, strlen(text));
}

/* A figure of 0 was not measured, or does not apply. */
static void json_figure(const char *before, const char *key, double figure) {
    printf(figure > 0 ? "%s\"%s\": %.6g" : "%s\"%s\": null", before, key, figure);
}

static void json_error(const Note *note) {
    if (note->text[0])
        json_text(", ", "error", note->text);
    else
        fputs(", \"error\": null", stdout);
}

void report_remark(void *data, clv_log_level level, const char *message) {
    Report *report = data;
    size_t length = strlen(report->remarks);
    if (level != CLV_LOG_DEBUG && !strstr(report->remarks, message) &&
        length + strlen(message) + 2 <= sizeof report->remarks)
        snprintf(report->remarks + length, sizeof report->remarks - length, "%s\n", message);
}

static void remark_on_settings(Report *report) {
    static const char *const names[] = {"CLVIEW_PRODUCTS", "CLVIEW_INDEX_BITS",
                                        "CLVIEW_DETERMINISTIC", "CLVIEW_PROFILE"};
    for (size_t k = 0; k < sizeof names / sizeof *names; k++) {
        const char *value = getenv(names[k]);
        char setting[64];
        if (!value || !*value)
            continue;
        snprintf(setting, sizeof setting, "%s=%s", names[k], value);
        report_remark(report, CLV_LOG_INFO, setting);
    }
}

void report_begin(Report *report, const clv_device_info *info, int size) {
    remark_on_settings(report);
    if (report->json) {
        json_text("{\n  ", "version", clv_version());
        json_text(",\n  ", "system", os_description().text);
        json_text(",\n  \"device\": {", "name", info->name);
        json_text(", ", "board", info->board);
        json_text(", ", "platform", info->platform);
        json_text(", ", "driver", info->driver);
        json_text(", ", "type", info->type);
        json_text(", ", "schedule", info->schedule);
        printf(", \"compute_units\": %" PRId64 ", \"memory_bytes\": %" PRId64 "},\n  \"size\": %d",
               info->compute_units, info->memory_bytes, size);
    } else {
        print_heading("benchmark", info);
        printf("\nFloat32 arrays of %d by %d, and products of side %d.\n", size, size, size / 2);
    }
    fflush(stdout);
}

static void print_failure(const Note *note) {
    if (note->text[0])
        printf("FAILED: %s\n", note->text);
}

void report_baseline(Report *report, const Note *note) {
    const Baseline *b = &report->baseline;
    report->failures += note->text[0] != '\0';
    if (report->json) {
        json_figure(",\n  \"baseline\": {", "driver_copy_gb_per_s", 1e-9 * b->driver_copy);
        json_figure(", ", "kernel_copy_gb_per_s", 1e-9 * b->kernel_copy);
        json_figure(", ", "launch_us", 1e6 * b->launch);
        json_figure(", ", "launch_and_wait_us", 1e6 * b->launch_and_wait);
        json_figure(", ", "upload_gb_per_s", 1e-9 * b->upload);
        json_figure(", ", "download_gb_per_s", 1e-9 * b->download);
        json_error(note);
        fputs("},\n  \"cases\": [", stdout);
        return;
    }
    printf("  copy             %.4g GB/s by the driver, %.4g by a plain kernel\n",
           1e-9 * b->driver_copy, 1e-9 * b->kernel_copy);
    printf("  empty launch     %.1f us in a stream, %.1f with a wait\n", 1e6 * b->launch,
           1e6 * b->launch_and_wait);
    printf("  transfers        %.4g GB/s to the device, %.4g from it\n", 1e-9 * b->upload,
           1e-9 * b->download);
    print_failure(note);
    printf("\n%-26s %10s %8s %8s  %s\n", "case", "ms", "first, s", "launches", "speed");
}

void report_case_begin(Report *report, const Workload *workload) {
    if (report->json) {
        json_text(report->cases ? ",\n    {" : "\n    {", "family", workload->family);
        json_text(", ", "name", workload->check.name);
        json_text(", ", "formula", workload->check.formula);
    } else {
        printf("%-12s%-14s ", workload->family, workload->check.name);
    }
    report->cases++;
    fflush(stdout);
}

/* Each is 0 where it does not apply. */
typedef struct Figures {
    double gigabytes, gigaflops; /* in a second */
    double of_copy;              /* the share of the faster copy's bandwidth */
    double empty_launches;       /* that would take as long as the case */
} Figures;

static Figures figures_of(const Baseline *baseline, const Workload *workload, double seconds) {
    double copy = fmax(baseline->driver_copy, baseline->kernel_copy);
    return (Figures){1e-9 * workload->bytes / seconds, 1e-9 * workload->operations / seconds,
                     copy > 0 ? workload->bytes / seconds / copy : 0,
                     baseline->launch > 0 ? seconds / baseline->launch : 0};
}

static void print_case(const Trial *trial, double seconds, Figures figures) {
    printf("%10.3f %8.2f %8" PRId64 "  ", 1e3 * seconds, trial->first_seconds, trial->launches);
    if (figures.gigaflops > 0)
        printf("%.4g GFLOP/s", figures.gigaflops);
    else if (figures.gigabytes > 0)
        printf("%.4g GB/s", figures.gigabytes);
    else if (figures.empty_launches > 0)
        printf("as long as %.1f empty launches", figures.empty_launches);
    if (figures.of_copy > 0)
        printf(", %.0f%% of a copy", 100 * figures.of_copy);
    putchar('\n');
}

static void print_json_case(const Trial *trial, double seconds, Figures figures) {
    json_figure(", ", "ms", 1e3 * seconds);
    json_figure(", ", "first_run_s", trial->first_seconds);
    printf(", \"launches\": %" PRId64, trial->launches);
    json_figure(", ", "gb_per_s", figures.gigabytes);
    json_figure(", ", "gflop_per_s", figures.gigaflops);
    json_figure(", ", "of_copy", figures.of_copy);
    json_figure(", ", "empty_launches", figures.empty_launches);
}

void report_case_end(Report *report, const Workload *workload, const Trial *trial, double seconds,
                     const Note *note) {
    report->failures += note->text[0] != '\0';
    if (!note->text[0])
        (report->json ? print_json_case : print_case)(
            trial, seconds, figures_of(&report->baseline, workload, seconds));
    if (report->json) {
        json_error(note);
        putchar('}');
    } else {
        print_failure(note);
    }
    fflush(stdout);
}

void report_end(const Report *report) {
    fputs(report->json ? "\n  ],\n  \"remarks\": [" : "\n", stdout);
    for (const char *line = report->remarks; *line; line += strcspn(line, "\n") + 1) {
        size_t length = strcspn(line, "\n");
        if (report->json) {
            fputs(line == report->remarks ? "" : ", ", stdout);
            print_json_string(line, length);
        } else {
            printf("note: %.*s\n", (int)length, line);
        }
    }
    if (report->json)
        printf("],\n  \"failed\": %d\n}\n", report->failures);
    else
        printf("%d cases, %d failed\n", report->cases, report->failures);
}
