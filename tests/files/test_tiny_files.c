/* clv_load and clv_save, on files in a folder of the test's own. */
#include "support/support.h"

#include <dirent.h>
#include <limits.h>
#include <signal.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/stat.h>
#include <sys/wait.h>
#include <unistd.h>
#include <zip.h>

static char folder[] = "/tmp/clview-files-XXXXXX";

/* Counts the files in the folder, and removes them if asked. */
static int list_folder(bool remove) {
    DIR *listing = opendir(folder);
    int count = 0;
    for (struct dirent *entry; (entry = readdir(listing));) {
        count += entry->d_type != DT_DIR;
        if (remove)
            unlinkat(dirfd(listing), entry->d_name, 0);
    }
    closedir(listing);
    return count;
}

__attribute__((constructor)) static void enter_folder(void) {
    if (!mkdtemp(folder) || chdir(folder) != 0)
        abort();
}

__attribute__((destructor)) static void remove_folder(void) {
    list_folder(true);
    rmdir(folder);
}

static void write_npy(const char *path, const char *type, bool fortran, const char *shape,
                      const void *data, size_t bytes) {
    char dict[246];
    snprintf(dict, sizeof dict, "{'descr': %s, 'fortran_order': %s, 'shape': %s, }", type,
             fortran ? "True" : "False", shape);
    FILE *stream = fopen(path, "wb");
    fwrite("\x93NUMPY\1\0\xf6\0", 1, 10, stream);
    fprintf(stream, "%-245s\n", dict);
    fwrite(data, 1, bytes, stream);
    ck_assert_int_eq(fclose(stream), 0);
}

static clv_array *load_bytes(const char *type, bool fortran, const char *shape, const void *data,
                             size_t bytes) {
    write_npy("made.npy", type, fortran, shape, data, bytes);
    return clv_load(ctx, "made.npy");
}

static clv_array *saved_and_loaded(clv_array *a, const char *path) {
    EXPECT_OK(clv_save(a, path));
    return clv_load(ctx, path);
}

START_TEST(loads_either_byte_order_and_either_axis_order) {
    EXPECT(load_bytes("'>i2'", false, "(2,)", "\1\2\xff\xfe", 4), CLV_I16, "(2,)", 258, -2);
    EXPECT(load_bytes("'>c8'", false, "()", "\x3f\x80\0\0\xc0\0\0\0", 8), CLV_C64, "()", 1, -2);
    EXPECT(load_bytes("'|u1'", true, "(2, 3)", "\1\4\2\5\3\6", 6), CLV_U8, "(2, 3)", 1, 2, 3, 4, 5,
           6);
    EXPECT(load_bytes("'<M8[D]'", false, "(1,)", &(int64_t){12649}, 8), CLV_I64, "(1,)", 12649);
    EXPECT(clv_sum(load_bytes("'|b1'", false, "(3,)", "\0\1\xff", 3)), CLV_I64, "()", 2);
    EXPECT_EMPTY(load_bytes("'<f4'", false, "(3, 0)", "", 0), CLV_F32, "(3, 0)");
}
END_TEST

START_TEST(loads_packed_nested_structs_in_mixed_byte_order) {
    clv_array *records = load_bytes(
        "[('a, b', '|u1'), ('', '|V2'), ('p', [('x', '>u2', (2,)), ('y', '<i2')])]", true, "(1, 2)",
        "\1..\0\2\0\3\4\0"
        "\5..\0\6\0\7\xff\xff",
        18);
    ck_assert_int_eq(clv_record_kind_of(records), CLV_STRUCTS);
    EXPECT(clv_field(records, "a, b"), CLV_U8, "(1, 2)", 1, 5);
    EXPECT(clv_field(records, "p.x"), CLV_U16, "(1, 2, 2)", 2, 3, 6, 7);
    EXPECT(clv_field(saved_and_loaded(records, "again.npy"), "p.y"), CLV_I16, "(1, 2)", 4, -1);
}
END_TEST

START_TEST(saves_every_type) {
    for (clv_dtype dtype = CLV_I8; dtype < CLV_C64; dtype++)
        EXPECT(saved_and_loaded(ARRAY(dtype, 1, 0, 100), "a.npy"), dtype, "(3,)", 1, 0, 100);
    EXPECT(saved_and_loaded(ARRAY(CLV_BOOL, 1, 0), "a.npy"), CLV_BOOL, "(2,)", 1, 0);
    EXPECT(saved_and_loaded(ARRAY(CLV_C128, 1, -2), "a.npy"), CLV_C128, "(1,)", 1, -2);
}
END_TEST

START_TEST(saves_views_expressions_and_scalars) {
    clv_array *a = COUNTING(CLV_I32, 2, 3);
    EXPECT(saved_and_loaded(clv_transpose(a), "a.npy"), CLV_I32, "(3, 2)", 0, 3, 1, 4, 2, 5);
    EXPECT(saved_and_loaded(clv_sum(a), "a.npy"), CLV_I64, "()", 15);
    EXPECT(saved_and_loaded(clv_num(ctx, 2.5), "a.npy"), CLV_F64, "()", 2.5);
    EXPECT_EMPTY(saved_and_loaded(clv_slice(a, 1, 0, 0, 1), "a.npy"), CLV_I32, "(2, 0)");
}
END_TEST

START_TEST(saves_structs_whose_members_are_listed_out_of_order) {
    struct point {
        int8_t tag;
        double x;
    } points[] = {{1, 0.5}, {2, 1.5}};
    const clv_member members[] = {CLV_MEMBER(struct point, x, CLV_F64),
                                  CLV_MEMBER(struct point, tag, CLV_I8)};
    const clv_struct type = CLV_STRUCT(struct point, members);
    clv_array *stored = clv_structs_from_host(ctx, &type, CLV_DIMS(2), points);
    clv_array *loaded = saved_and_loaded(clv_flip(stored, CLV_ALL_AXES), "a.npy");
    ck_assert_int_eq(clv_item_size(loaded), sizeof(struct point));
    EXPECT(clv_field(loaded, "x"), CLV_F64, "(2,)", 1.5, 0.5);
    EXPECT(clv_field(loaded, "tag"), CLV_I8, "(2,)", 2, 1);
}
END_TEST

START_TEST(keeps_any_name) {
    const char *const names[] = {"it's \"q\" \\", "温度\n", "a.b"};
    clv_array *const values[] = {ARRAY(CLV_F32, 1), ARRAY(CLV_I16, 2), ARRAY(CLV_U8, 3)};
    for (int archive = 0; archive < 2; archive++) {
        clv_array *loaded =
            saved_and_loaded(clv_columns_named(names, 3, values), archive ? "a.npz" : "a.npy");
        for (int k = 0; k < 3; k++) {
            ck_assert_str_eq(clv_field_name(loaded, k), names[k]);
            EXPECT(clv_field_at(loaded, k), clv_dtype_of(values[k]), "(1,)", k + 1);
        }
    }
    EXPECT_ERROR(clv_save(clv_columns_named((const char *[]){"\xff"}, 1, values), "a.npy"),
                 CLV_ERR_NAME, "UTF-8");
}
END_TEST

static clv_array *parameters(void) {
    clv_array *w = COUNTING(CLV_F32, 2, 2), *b = clv_num(ctx, 7), *none = COUNTING(CLV_F32, 0);
    clv_array *layer = clv_components(CLV_ARGS(w, b)), *gain = ARRAY(CLV_F32, 8, 9);
    return clv_components(CLV_ARGS(layer, none, gain));
}

START_TEST(components_come_back_as_components) {
    clv_array *original = parameters();
    for (int archive = 0; archive < 2; archive++) {
        clv_array *loaded = saved_and_loaded(original, archive ? "a.npz" : "a.npy");
        ck_assert_int_eq(clv_record_kind_of(loaded), CLV_COMPONENTS);
        EXPECT(clv_field(loaded, "layer.b"), CLV_F32, "()", 7);
        /* Mixing two different layouts would be an error. */
        EXPECT(clv_add(loaded, original), CLV_F32, "(7,)", 0, 2, 4, 6, 14, 16, 18);
    }
    clv_array *batch = saved_and_loaded(clv_label_like(COUNTING(CLV_F32, 2, 7), original), "a.npy");
    EXPECT(clv_field(batch, "gain"), CLV_F32, "(2, 2)", 5, 6, 12, 13);
}
END_TEST

START_TEST(archives_hold_arrays_of_unlike_shapes) {
    clv_array *weights = parameters(), *step = clv_int(ctx, 12), *grid = COUNTING(CLV_U8, 1, 2);
    clv_array *loaded = saved_and_loaded(clv_columns(CLV_ARGS(weights, step, grid)), "state.NPZ");
    ck_assert_int_eq(clv_record_kind_of(loaded), CLV_COLUMNS);
    ck_assert_int_eq(clv_record_kind_of(clv_field(loaded, "weights")), CLV_COMPONENTS);
    EXPECT(clv_field(loaded, "weights.gain"), CLV_F32, "(2,)", 8, 9);
    EXPECT(clv_field(loaded, "step"), CLV_I64, "()", 12);
    EXPECT(clv_field(saved_and_loaded(grid, "one.npz"), "arr_0"), CLV_U8, "(1, 2)", 0, 1);
}
END_TEST

static void add_to_archive(const char *path, const char *member, const char *file) {
    zip_t *archive = zip_open(path, ZIP_CREATE, NULL);
    ck_assert_int_ge(zip_file_add(archive, member, zip_source_file(archive, file, 0, -1), 0), 0);
    ck_assert_int_eq(zip_close(archive), 0);
}

START_TEST(loads_compressed_archives_and_names_a_bad_member) {
    write_npy("good.npy", "'|u1'", false, "(2,)", "\1\2", 2);
    write_npy("bad.npy", "'<i2'", false, "(2,)", "", 0);
    add_to_archive("zipped", "x.npy", "good.npy");
    add_to_archive("zipped", "__MACOSX/._x.npy", "bad.npy");
    EXPECT(clv_field(clv_load(ctx, "zipped"), "x"), CLV_U8, "(2,)", 1, 2);
    add_to_archive("zipped", "y.npy", "bad.npy");
    EXPECT_ERROR(clv_load(ctx, "zipped"), CLV_ERR_FORMAT, "member 'y.npy': the file is truncated");
}
END_TEST

/* A whole small file, which lasts until the next call. */
static char *contents_of(const char *path, size_t *size) {
    static char bytes[4096];
    FILE *stream = fopen(path, "rb");
    *size = fread(bytes, 1, sizeof bytes, stream);
    fclose(stream);
    return bytes;
}

static void expect_in_file(const char *path, const char *wanted, size_t bytes) {
    size_t size = 0;
    const char *contents = contents_of(path, &size);
    ck_assert_msg(memmem(contents, size, wanted, bytes), "%s lacks %s", path, wanted);
}

#define EXPECT_IN_FILE(path, literal) expect_in_file(path, literal, sizeof(literal) - 1)

START_TEST(archives_give_their_numbers_and_keep_the_rest) {
    write_npy("x", "'|u1'", false, "(2,)", "\1\2", 2);
    write_npy("format", "'|S3'", false, "()", "csr", 3);
    write_npy("settings", "[('k', '<i4'), ('v', '|O')]", false, "(9,)", "a pickle", 8);
    write_npy("when", "'>M8[s]'", false, "()", "\0\0\0\0\0\0\0\7", 8);
    const char *const names[] = {"format", "settings", "x", "when"};
    for (int k = 0; k < 4; k++)
        add_to_archive("mixed.npz", names[k], names[k]);
    clv_array *loaded = clv_load(ctx, "mixed.npz");
    for (int round = 0; round < 2; round++) {
        EXPECT(clv_field(loaded, "x"), CLV_U8, "(2,)", 1, 2);
        EXPECT(clv_field(loaded, "when"), CLV_I64, "()", 7);
        ck_assert_pstr_eq(clv_field_numpy_type(loaded, 3), "<M8[s]");
        EXPECT_ERROR(clv_field(loaded, "format"), CLV_ERR_TYPE,
                     "'format': it holds text strings ('|S3')");
        EXPECT_ERROR(clv_field_at(loaded, 1), CLV_ERR_TYPE, "'settings': it holds Python objects");
        loaded = saved_and_loaded(clv_copy(loaded), "again.npz");
    }
    EXPECT_IN_FILE("again.npz", "[('k', '<i4'), ('v', '|O')]");
    EXPECT_IN_FILE("again.npz", "\na pickle");
    EXPECT_IN_FILE("again.npz", "\ncsr");
    EXPECT_ERROR(clv_save(loaded, "a.npy"), CLV_ERR_TYPE, "'settings' holds Python objects");
    EXPECT_ERROR(clv_save(clv_stack(CLV_ARRAYS(loaded, loaded), 0), "a.npz"), CLV_ERR_TYPE,
                 "member 'settings'");
    EXPECT_ERROR(clv_load(ctx, "settings"), CLV_ERR_FORMAT, "field 'v': it holds Python objects");
    EXPECT_ERROR(clv_load(ctx, "format"), CLV_ERR_FORMAT, "strings");
    EXPECT_ERROR(load_bytes("'|O'", false, "()", "", 0), CLV_ERR_FORMAT, "Python objects");
    EXPECT_ERROR(load_bytes("'<f16'", false, "(0,)", "", 0), CLV_ERR_FORMAT, "long doubles");
    EXPECT_ERROR(load_bytes("'|V8'", false, "(0,)", "", 0), CLV_ERR_FORMAT, "raw bytes");
}
END_TEST

START_TEST(the_last_copy_of_a_member_wins_and_other_files_are_passed_over) {
    write_npy("old", "'<i2'", false, "(2,)", "", 0);
    write_npy("new", "'|u1'", false, "(1,)", "\3", 1);
    EXPECT_OK(clv_save_bytes("notes", 5, "notes"));
    add_to_archive("twice", "README", "notes");
    EXPECT_ERROR(clv_load(ctx, "twice"), CLV_ERR_FORMAT, "no arrays");
    add_to_archive("twice", "first.npy", "old");
    add_to_archive("twice", "notes.npy", "notes");
    add_to_archive("twice", "First.npy", "new");
    add_to_archive("twice", "first", "notes");
    /* libzip writes no name twice, so one is changed afterwards. */
    size_t size = 0;
    char *bytes = contents_of("twice", &size);
    for (char *name; (name = memmem(bytes, size, "First", 5));)
        *name = 'f';
    EXPECT_OK(clv_save_bytes(bytes, size, "twice"));
    clv_array *loaded = clv_load(ctx, "twice");
    ck_assert_int_eq(clv_field_count(loaded), 1);
    EXPECT(clv_field(loaded, "first"), CLV_U8, "(1,)", 3);

    EXPECT_OK(clv_save(loaded, "a.npz"));
    bytes = contents_of("a.npz", &size);
    *(char *)memmem(bytes, size, "NUMPY", 5) = '!';
    EXPECT_OK(clv_save_bytes(bytes, size, "a.npz"));
    EXPECT_ERROR(clv_load(ctx, "a.npz"), CLV_ERR_FORMAT, "damaged");
}
END_TEST

#define MIXED_TYPE \
    "[('k', '|u1'), ('s', '|S2', (2,)), ('n', [('u', '>U1'), ('v', '|V1')]), ('t', '<m8[25s]')]"
#define FIRST "\2abc\0\0\0\0x.\1\0\0\0\0\0\0\0"
#define SECOND "\1efgh\0\0\0y!\0\0\0\0\0\0\0\x80"

START_TEST(text_and_times_are_saved_as_they_came) {
    clv_array *r = load_bytes(MIXED_TYPE, false, "(2,)", FIRST SECOND, 36);
    EXPECT_OK(clv_save(clv_formula(ctx, "r[argsort(r.k)]", CLV_ARGS(r)), "sorted.npy"));
    EXPECT_IN_FILE("sorted.npy", MIXED_TYPE);
    EXPECT_IN_FILE("sorted.npy", "\n" SECOND FIRST);
    clv_array *columns = saved_and_loaded(r, "columns.npz");
    EXPECT_OK(clv_save(clv_concatenate(CLV_ARRAYS(r, columns), 0), "joined.npy"));
    EXPECT_IN_FILE("joined.npy", MIXED_TYPE);
    EXPECT_IN_FILE("joined.npy", "\n" FIRST SECOND FIRST SECOND);
}
END_TEST

START_TEST(refuses_damaged_files) {
    EXPECT_ERROR(clv_load(ctx, "absent.npy"), CLV_ERR_FILE, "'absent.npy': No such file");
    EXPECT_ERROR(clv_load(ctx, "."), CLV_ERR_FILE, "directory");
    EXPECT_ERROR(load_bytes("'<i2'", false, "(2,)", "abc", 3), CLV_ERR_FORMAT,
                 "truncated: shape (2,) needs 4 bytes");
    EXPECT_ERROR(load_bytes("'<f8'", false, "(1000000000000000,)", "", 0), CLV_ERR_FORMAT,
                 "truncated");

    EXPECT_OK(clv_save(COUNTING(CLV_F64, 100), "a.npz"));
    FILE *stream = fopen("a.npz", "r+b");
    fseek(stream, 500, SEEK_SET);
    fputc('!', stream);
    fclose(stream);
    EXPECT_ERROR(clv_load(ctx, "a.npz"), CLV_ERR_FORMAT, "damaged");
    ck_assert_int_eq(truncate("a.npz", 600), 0);
    EXPECT_ERROR(clv_load(ctx, "a.npz"), CLV_ERR_FORMAT, "truncated");
}
END_TEST

START_TEST(goes_through_pipes) {
    int ends[2];
    char path[32];
    ck_assert_int_eq(pipe(ends), 0);
    snprintf(path, sizeof path, "/dev/fd/%d", ends[1]);
    EXPECT_OK(clv_save(ARRAY(CLV_I32, 4, 5), path));
    snprintf(path, sizeof path, "/dev/fd/%d", ends[0]);
    EXPECT(clv_load(ctx, path), CLV_I32, "(2,)", 4, 5);
    close(ends[0]);
    close(ends[1]);
}
END_TEST

/* As on a full disk, no file can grow past 1,000 bytes. */
static clv_status save_without_room(clv_array *a, const char *path, void (*handler)(int)) {
    struct rlimit usual;
    getrlimit(RLIMIT_FSIZE, &usual);
    signal(SIGXFSZ, handler);
    setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, usual.rlim_max});
    clv_status status = clv_save(a, path);
    setrlimit(RLIMIT_FSIZE, &usual);
    return status;
}

START_TEST(a_failed_save_leaves_the_old_file_and_nothing_else) {
    list_folder(true);
    clv_array *old = ARRAY(CLV_I32, 1, 2), *large = COUNTING(CLV_I32, 1000);
    clv_array *stale = clv_negative(large);
    EXPECT_OK(clv_assign(large, clv_int(ctx, 0)));
    for (int archive = 0; archive < 2; archive++) {
        const char *path = archive ? "a.npz" : "a.npy";
        EXPECT_OK(clv_save(old, path));
        EXPECT_ERROR(save_without_room(large, path, SIG_IGN), CLV_ERR_FILE, "File too large");
        EXPECT_ERROR(clv_save(stale, path), CLV_ERR_STALE, path);
        clv_array *kept = clv_load(ctx, path);
        EXPECT(archive ? clv_field_at(kept, 0) : kept, CLV_I32, "(2,)", 1, 2);
    }
    ck_assert_int_eq(list_folder(false), 2);
    EXPECT_ERROR(clv_save(old, "absent/a.npy"), CLV_ERR_FILE, "No such file");
    EXPECT_ERROR(clv_save(old, "."), CLV_ERR_FILE, "directory");
}
END_TEST

START_TEST(saving_follows_links_and_keeps_permissions) {
    struct stat file;
    EXPECT_OK(clv_save(ARRAY(CLV_I32, 1), "target.npy"));
    ck_assert(chmod("target.npy", 0640) == 0 && symlink("target.npy", "link.npy") == 0);
    EXPECT_OK(clv_save(ARRAY(CLV_I32, 2), "link.npy"));
    EXPECT(clv_load(ctx, "target.npy"), CLV_I32, "(1,)", 2);
    ck_assert(stat("target.npy", &file) == 0 && (file.st_mode & 0777) == 0640);
}
END_TEST

START_TEST(saving_creates_the_file_that_a_dangling_link_names) {
    list_folder(true);
    ck_assert(symlink("second", "first.npz") == 0 && symlink("./real", "second") == 0);
    char target[PATH_MAX], same[PATH_MAX];
    EXPECT_OK(clv_save_check("first.npz", target, sizeof target));
    EXPECT_OK(clv_save_check("real", same, sizeof same));
    ck_assert_str_eq(target, same);
    ck_assert_int_eq(list_folder(false), 2);
    EXPECT_OK(clv_save(ARRAY(CLV_I32, 2), "first.npz"));
    EXPECT(clv_field(clv_load(ctx, "real"), "arr_0"), CLV_I32, "(1,)", 2);
    EXPECT_ERROR(clv_save_check("real", same, 4), CLV_ERR_ARGUMENT, "4 were given");
    EXPECT_ERROR(clv_save_check("absent/a.npy", NULL, 0), CLV_ERR_FILE, "No such file");
    EXPECT_ERROR(clv_save_check("", NULL, 0), CLV_ERR_FILE, "No such file");
    EXPECT_ERROR(clv_save_bytes(NULL, 1, "real"), CLV_ERR_ARGUMENT, "NULL");
}
END_TEST

START_TEST(saving_to_a_descriptor_writes_the_file_that_it_holds) {
    FILE *held = fopen("held", "w+b");
    char path[32], found[8] = "";
    snprintf(path, sizeof path, "/dev/fd/%d", fileno(held));
    EXPECT_OK(clv_save_bytes("longer", 6, path));
    EXPECT_OK(clv_save_bytes("new", 3, path));
    ck_assert_uint_eq(fread(found, 1, sizeof found, held), 3);
    ck_assert_str_eq(found, "new");
    fclose(held);
}
END_TEST

static void die_at_once(int number) {
    (void)number;
    raise(SIGKILL);
}

static int files_when_interrupted;

static void count_files(int number) {
    (void)number;
    files_when_interrupted = list_folder(false);
}

/* The signal for a file that grows too large arrives in the middle of the write. */
START_TEST(an_interrupted_save_leaves_the_old_file_and_nothing_else) {
    list_folder(true);
    static const char large[4000];
    EXPECT_OK(clv_save(ARRAY(CLV_I32, 7), "a.npz"));
    EXPECT_ERROR(save_without_room(COUNTING(CLV_I32, 1000), "a.npz", count_files), CLV_ERR_FILE,
                 "");
    ck_assert_int_eq(files_when_interrupted, 1);

    pid_t child = fork();
    if (child == 0) {
        signal(SIGXFSZ, die_at_once);
        setrlimit(RLIMIT_FSIZE, &(struct rlimit){1000, 1000});
        clv_save_bytes(large, sizeof large, "a.npz");
        _exit(0);
    }
    int status = 0;
    ck_assert(waitpid(child, &status, 0) == child && WIFSIGNALED(status));
    ck_assert_int_eq(list_folder(false), 1);
    EXPECT(clv_field_at(clv_load(ctx, "a.npz"), 0), CLV_I32, "(1,)", 7);
}
END_TEST

START_TEST(printing_and_explaining_report_a_full_disk) {
    clv_array *a = ARRAY(CLV_I32, 1);
    const int modes[] = {_IOFBF, _IOLBF, _IONBF};
    for (int k = 0; k < 3; k++) {
        FILE *full = fopen("/dev/full", "w");
        setvbuf(full, NULL, modes[k], 0);
        EXPECT_ERROR(clv_print(a, full), CLV_ERR_FILE, "No space");
        clearerr(full);
        EXPECT_ERROR(clv_explain_formula(ctx, "a", CLV_ARGS(a), full), CLV_ERR_FILE, "written");
        clearerr(full);
        EXPECT_ERROR(clv_explain_copy(a, full), CLV_ERR_FILE, "written");
        fclose(full);
    }
}
END_TEST

DEVICE_TESTS(loads_either_byte_order_and_either_axis_order,
             loads_packed_nested_structs_in_mixed_byte_order, saves_every_type,
             saves_views_expressions_and_scalars,
             saves_structs_whose_members_are_listed_out_of_order, keeps_any_name,
             components_come_back_as_components, archives_hold_arrays_of_unlike_shapes,
             loads_compressed_archives_and_names_a_bad_member,
             archives_give_their_numbers_and_keep_the_rest,
             the_last_copy_of_a_member_wins_and_other_files_are_passed_over,
             text_and_times_are_saved_as_they_came, refuses_damaged_files, goes_through_pipes,
             a_failed_save_leaves_the_old_file_and_nothing_else,
             saving_follows_links_and_keeps_permissions,
             saving_creates_the_file_that_a_dangling_link_names,
             saving_to_a_descriptor_writes_the_file_that_it_holds,
             an_interrupted_save_leaves_the_old_file_and_nothing_else,
             printing_and_explaining_report_a_full_disk)
