/* What differs between systems: paths, atomic saves, locales and the like. It runs on each of them.
 */
#include "io/replace.h"
#include "support/support.h"

#include <errno.h>
#include <locale.h>
#include <string.h>

/* No one code page has all of these letters, and the last takes two units of UTF-16. */
#define FOLDER SCRATCH_FOLDER "/é 数据 Ж"
#define NAME "ñ λ 𝛑.npy"
#define PATH FOLDER "/" NAME

typedef struct Listing {
    int count;
    char names[8][64];
    OsEntry entries[8];
} Listing;

static void note_entry(void *data, const OsEntry *entry) {
    Listing *listing = data;
    ck_assert_int_lt(listing->count, 8);
    snprintf(listing->names[listing->count], sizeof *listing->names, "%s", entry->name);
    listing->entries[listing->count++] = *entry;
}

static Listing list_folder(void) {
    Listing listing = {0};
    ck_assert(os_list_folder(FOLDER, note_entry, &listing));
    return listing;
}

static void empty_folder(void) {
    os_make_folder(FOLDER, false);
    Listing listing = list_folder();
    for (int k = 0; k < listing.count; k++) {
        char path[OS_PATH_BYTES];
        snprintf(path, sizeof path, FOLDER "/%s", listing.names[k]);
        ck_assert(os_remove(path));
    }
}

static void save(const char *text, const char *path) {
    EXPECT_OK(clv_save_bytes(text, strlen(text), path));
}

static void expect_rest(FILE *stream, const char *text) {
    char found[64] = "";
    ck_assert_uint_eq(fread(found, 1, sizeof found - 1, stream), strlen(text));
    ck_assert_str_eq(found, text);
}

static void expect_contents(const char *path, const char *text) {
    FILE *stream = os_open(path, OS_READ);
    ck_assert_ptr_nonnull(stream);
    ck_assert_int_eq(os_file_size(stream), (int64_t)strlen(text));
    expect_rest(stream, text);
    fclose(stream);
}

static void expect_only_file(const char *text) {
    Listing listing = list_folder();
    ck_assert_int_eq(listing.count, 1);
    ck_assert_str_eq(listing.names[0], NAME);
    ck_assert_int_eq(listing.entries[0].bytes, (int64_t)strlen(text));
    expect_contents(PATH, text);
}

START_TEST(paths_are_utf8_and_files_are_binary) {
    empty_folder();
    save("a\nb\r\n\x1a.", PATH);
    expect_only_file("a\nb\r\n\x1a.");
}
END_TEST

static clv_status write_beside_old(FILE *stream, bool fresh, const void *contents) {
    ck_assert(fresh);
    ck_assert(fputs(contents, stream) >= 0 && fflush(stream) == 0);
    expect_contents(PATH, "old");
    return strcmp(contents, "bad") == 0 ? error_set(CLV_ERR_FORMAT, "it went wrong") : CLV_OK;
}

START_TEST(the_old_file_stands_until_the_new_is_complete) {
    empty_folder();
    save("old", PATH);
    EXPECT_ERROR(file_replace(PATH, write_beside_old, "bad"), CLV_ERR_FORMAT, "it went wrong");
    expect_only_file("old");
    EXPECT_OK(file_replace(PATH, write_beside_old, "the new"));
    expect_only_file("the new");
}
END_TEST

/* Linux replaces a file under its reader, and Windows refuses to. */
START_TEST(a_reader_never_sees_a_mixture) {
    empty_folder();
    save("old", PATH);
    FILE *reader = os_open(PATH, OS_READ);
    ck_assert_ptr_nonnull(reader);
    clv_status status = clv_save_bytes("the new", 7, PATH);
    ck_assert(status == CLV_OK || status == CLV_ERR_FILE);
    expect_rest(reader, "old");
    fclose(reader);
    expect_only_file(status == CLV_OK ? "the new" : "old");
}
END_TEST

START_TEST(each_spelling_of_a_path_has_one_target) {
    empty_folder();
    char before[OS_PATH_BYTES], after[OS_PATH_BYTES];
    EXPECT_OK(clv_save_check(FOLDER "/./../é 数据 Ж/" NAME, before, sizeof before));
    ck_assert_int_eq(list_folder().count, 0);
    save("saved", before);
    expect_only_file("saved");
    EXPECT_OK(clv_save_check(PATH, after, sizeof after));
    ck_assert_str_eq(before, after);
}
END_TEST

START_TEST(paths_that_take_no_file_are_refused) {
    empty_folder();
    EXPECT_ERROR(clv_save_bytes("x", 1, FOLDER), CLV_ERR_FILE, "Is a directory");
    EXPECT_ERROR(clv_save_bytes("x", 1, FOLDER "/no/" NAME), CLV_ERR_FILE, "No such file");
    EXPECT_ERROR(clv_save_bytes("x", 1, ""), CLV_ERR_FILE, "No such file");
    ck_assert_ptr_null(os_open(PATH, OS_READ));
    ck_assert_int_eq(errno, ENOENT);
    ck_assert_int_eq(list_folder().count, 0);
}
END_TEST

/* These are the steps of the disk cache. */
START_TEST(a_unique_file_is_renamed_and_touched) {
    empty_folder();
    char first[] = FOLDER "/draft.XXXXXX", second[] = FOLDER "/draft.XXXXXX";
    FILE *streams[] = {os_open_unique(first), os_open_unique(second)};
    for (int k = 0; k < 2; k++)
        ck_assert(streams[k] && fputs(k ? "second" : "first", streams[k]) >= 0 &&
                  fclose(streams[k]) == 0);
    ck_assert(os_rename(first, PATH) && os_rename(second, PATH));
    expect_only_file("second");

    int64_t written = list_folder().entries[0].time;
    double start = os_seconds();
    os_sleep(50);
    ck_assert_double_ge(os_seconds() - start, 0.03);
    FILE *stream = os_open(PATH, OS_READ_AND_TOUCH);
    ck_assert_ptr_nonnull(stream);
    expect_rest(stream, "second");
    fclose(stream);
    ck_assert_int_gt(list_folder().entries[0].time, written);
}
END_TEST

START_TEST(a_scratch_file_seeks_past_32_bits) {
    FILE *stream = os_open_scratch();
    ck_assert(stream && fputs("kept", stream) >= 0);
    ck_assert_int_eq(fseeko(stream, INT64_C(5) << 30, SEEK_SET), 0);
    ck_assert_int_eq(ftello(stream), INT64_C(5) << 30);
    rewind(stream);
    expect_rest(stream, "kept");
    fclose(stream);
}
END_TEST

static bool collect(void *text, const char *bytes, size_t count) {
    strncat(text, bytes, count);
    return true;
}

START_TEST(a_relay_hands_over_everything) {
    static char text[20001];
    OsRelay relay = {.receive = collect, .data = text};
    ck_assert(os_relay_open(&relay));
    for (int line = 0; line < 4000; line++)
        fprintf(relay.stream, "%04d\n", line);
    os_relay_close(&relay);
    ck_assert_uint_eq(strlen(text), 20000);
    ck_assert_str_eq(text + 19990, "3998\n3999\n");
}
END_TEST

START_TEST(pages_are_aligned_and_readable) {
    enum { ALIGNMENT = 2 << 20 };
    void *pages = os_allocate_pages(ALIGNMENT, 100);
    ck_assert(pages && (uintptr_t)pages % ALIGNMENT == 0 && os_is_readable(pages));
    errno = 0;
    ck_assert(!os_is_readable(NULL) || errno == ENOSYS); /* QEMU lacks the call */
    os_free_pages(pages);
}
END_TEST

PRINTF_LIKE(3) static int format(char *out, size_t bytes, const char *pattern, ...) {
    va_list arguments;
    va_start(arguments, pattern);
    int length = os_format(out, bytes, pattern, arguments);
    va_end(arguments);
    return length;
}

/* The source of kernels is written with these. */
START_TEST(formats_take_numbered_arguments) {
    char text[64];
    format(text, sizeof text, "%2$s%1$d %% %3$.1f %4$zu %1$3d%%1$d", -7, "m", 2.5, (size_t)1 << 40);
    ck_assert_str_eq(text, "m-7 % 2.5 1099511627776  -7%1$d");
    ck_assert_int_eq(format(NULL, 0, "a%1$s-%1$s", "bc"), 6);
    ck_assert_int_eq(format(text, 3, "a%1$s-%1$s", "bc"), 6);
    ck_assert_str_eq(text, "ab");
    format(text, sizeof text, "%d%%1$ %s", 1, "plain");
    ck_assert_str_eq(text, "1%1$ plain");
}
END_TEST

static void expect_printed(const char *expected) {
    char text[32];
    snprintf(text, sizeof text, "%.1f %.1e %zu", 1.5, 2.5, (size_t)1 << 40);
    ck_assert_str_eq(text, expected);
}

/* Every Windows has this locale. On Linux, test_tiny_formula_syntax makes one with a comma. */
START_TEST(numbers_print_plainly_in_any_locale) {
    bool comma = setlocale(LC_NUMERIC, "German_Germany.1252");
    void *locale = os_plain_locale_begin();
    ck_assert_ptr_nonnull(locale);
    expect_printed("1.5 2.5e+00 1099511627776");
    os_plain_locale_end(locale);
    expect_printed(comma ? "1,5 2,5e+00 1099511627776" : "1.5 2.5e+00 1099511627776");
    setlocale(LC_NUMERIC, "C");
}
END_TEST

HOST_TESTS(paths_are_utf8_and_files_are_binary, the_old_file_stands_until_the_new_is_complete,
           a_reader_never_sees_a_mixture, each_spelling_of_a_path_has_one_target,
           paths_that_take_no_file_are_refused, a_unique_file_is_renamed_and_touched,
           a_scratch_file_seeks_past_32_bits, a_relay_hands_over_everything,
           pages_are_aligned_and_readable, formats_take_numbered_arguments,
           numbers_print_plainly_in_any_locale)
