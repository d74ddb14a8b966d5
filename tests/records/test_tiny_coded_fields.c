/* Records with text and dates, and the descriptions that can grow. */
#include "support/support.h"

#include <string.h>

typedef struct __attribute__((packed)) Station {
    char name[3];
    int64_t seen;
    uint32_t wide[2];
    float depth;
} Station;

static const Station stations[] = {{{'a', 'b', 'c'}, 10, {0xe9, 0}, 3},
                                   {"d", INT64_MIN, {'x', '\n'}, 1},
                                   {"'", 30, {0x6e29, 'y'}, 2}};

static clv_array *described(const char *name, const char *seen) {
    const clv_member_spec members[] = {
        CLV_SPEC_NUMPY(Station, name, name), CLV_SPEC_NUMPY(Station, seen, seen),
        CLV_SPEC_NUMPY(Station, wide, "U2"), CLV_SPEC(CLV_MEMBER(Station, depth, CLV_F32))};
    const clv_struct_spec spec = CLV_STRUCT_SPEC(Station, members);
    return clv_structs_from_host(ctx, &spec.type, CLV_DIMS(3), stations);
}

static clv_array *formula(const char *text) {
    clv_array *s = described("S3", "M8[D]");
    return clv_formula(ctx, text, CLV_ARGS(s));
}

/* `order` has a digit for each station, or '-' for one that is all zeros. */
static void expect_stations(const char *text, const char *order) {
    clv_array *result = formula(text);
    ck_assert_msg(result, "%s: %s", text, clv_last_error());
    ck_assert_pstr_eq(clv_field_numpy_type(result, 0), "|S3");
    ck_assert_pstr_eq(clv_field_numpy_type(result, 1), "<M8[D]");
    ck_assert_pstr_eq(clv_field_numpy_type(result, 2), "<U2");
    ck_assert_ptr_null(clv_field_numpy_type(result, 3));
    size_t count = strlen(order);
    clv_array *packed =
        clv_copy(clv_take(formula("s"), 0, clv_zeros(ctx, CLV_I32, CLV_DIMS((int64_t)count))));
    Station found[8];
    EXPECT_OK(clv_assign(packed, result));
    EXPECT_OK(clv_read(packed, CLV_RECORD, found, count * sizeof(Station)));
    for (size_t k = 0; k < count; k++)
        ck_assert_mem_eq(&found[k], order[k] == '-' ? &(Station){0} : &stations[order[k] - '0'],
                         sizeof(Station));
}

START_TEST(text_and_dates_move_with_their_records) {
    expect_stations("s[argsort(s.depth)]", "120");
    expect_stations("copy(s[s.seen > 0])", "02");
    expect_stations("concatenate([s[2:], s])", "2012");
    expect_stations("copy(stack([s, s[::-1]], axis=1))[0]", "02");
    expect_stations("where(s.depth > 2, s, s[::-1])", "010");
    expect_stations("repeat(s[1:], 2)", "1122");
    expect_stations("pad(s, 1)", "-012-");
    expect_stations("zeros_like(tile(s[:1], 2))", "--");
    expect_stations("s[1:] = s[:2]; s", "001");
}
END_TEST

START_TEST(text_is_refused_by_name_and_type) {
    const char *const uses[] = {"s.name",        "s['name']",         "s * 2",
                                "s += 1; s",     "components(all=s)", "s.astype(float32)",
                                "where(s, 1, 2)"};
    for (size_t k = 0; k < sizeof uses / sizeof *uses; k++)
        EXPECT_ERROR(formula(uses[k]), CLV_ERR_TYPE, "field 'name': it holds text strings ('|S3')");
    clv_array *s = formula("s");
    EXPECT_ERROR(clv_field_at(s, 2), CLV_ERR_TYPE, "field 'wide': it holds text strings ('<U2')");
    EXPECT_ERROR(clv_field(s, "name.bytes"), CLV_ERR_TYPE, "field 'name'");
    EXPECT_ERROR(clv_accumulate(s, s), CLV_ERR_TYPE, "field 'name'");
    EXPECT_ERROR(clv_assign(s, clv_int(ctx, 1)), CLV_ERR_TYPE, "numbers can't be converted");
    EXPECT_ERROR(clv_assign(s, described("V3", "M8[D]")), CLV_ERR_TYPE, "raw bytes ('|V3')");
    EXPECT_ERROR(clv_concatenate(CLV_ARRAYS(s, described("S3", "M8[s]")), 0), CLV_ERR_TYPE,
                 "field 'seen': times ('<M8[D]') can't be mixed with times ('<M8[s]')");
    EXPECT_ERROR(clv_assign(s, described("S3", "m8[D]")), CLV_ERR_TYPE, "field 'seen'");
}
END_TEST

/* Records whose one field has this type. */
static clv_array *single(const char *type, size_t size, const void *data) {
    const clv_member_spec members[] = {{.member = {.name = "a"}, .numpy_type = type}};
    const clv_struct_spec spec = {{size, CLV_SPEC_FOLLOWS, NULL}, 1, sizeof *members, members};
    return clv_structs_from_host(ctx, &spec.type, CLV_DIMS(2), data);
}

START_TEST(short_text_is_lengthened_and_long_text_is_not_cut) {
    clv_array *narrow = single("S1", 1, "xy"), *wide = single("S3", 3, "abcdef");
    char found[12];
    EXPECT_OK(clv_read(clv_concatenate(CLV_ARRAYS(narrow, wide), 0), CLV_RECORD, found, 12));
    ck_assert_mem_eq(found, "x\0\0y\0\0abcdef", 12);
    EXPECT_ERROR(clv_assign(narrow, wide), CLV_ERR_TYPE, "('|S3') can't be converted");
    EXPECT_OK(clv_assign(wide, narrow));
    EXPECT_OK(clv_read(wide, CLV_RECORD, found, 6));
    ck_assert_mem_eq(found, "x\0\0y\0\0", 6);
}
END_TEST

START_TEST(times_compute_as_integers) {
    clv_array *days = single("M8[D]", 8, (const int64_t[]){5, 7}), *a = ARRAY(CLV_I64, 1, 2);
    clv_array *twice = clv_add(days, days), *numbers = clv_columns(CLV_ARGS(a));
    EXPECT(clv_field(twice, "a"), CLV_I64, "(2,)", 10, 14);
    ck_assert_ptr_null(clv_field_numpy_type(twice, 0));
    ck_assert_ptr_null(clv_field_numpy_type(clv_concatenate(CLV_ARRAYS(days, numbers), 0), 0));
    clv_array *halves = clv_where(ARRAY(CLV_BOOL, 1, 0), days, clv_num(ctx, 0.5));
    EXPECT(clv_field(halves, "a"), CLV_F64, "(2,)", 5, 0.5);
    ck_assert_ptr_null(clv_field_numpy_type(halves, 0));
    EXPECT_OK(clv_update(days, clv_add, numbers));
    EXPECT(clv_field(clv_to_components(days), "a"), CLV_I64, "(2,)", 6, 9);
    ck_assert_pstr_eq(clv_field_numpy_type(clv_to_columns(days), 0), "<M8[D]");
}
END_TEST

START_TEST(text_prints_as_in_python) {
    char printed[256] = "";
    FILE *stream = fmemopen(printed, sizeof printed, "w");
    EXPECT_OK(clv_print(formula("s[::-1]"), stream));
    fclose(stream);
    ck_assert_str_eq(printed,
                     "name: [b\"'\" b'd' b'abc']\n"
                     "seen: [                  30 -9223372036854775808                   10]\n"
                     "wide: ['温y' 'x\\n' 'é']\n"
                     "depth: [2. 1. 3.]\n");
}
END_TEST

START_TEST(descriptions_of_other_versions_are_read) {
    struct {
        clv_member_spec known;
        int64_t later;
    } newer[] = {{{{.name = "a", .dtype = CLV_U8}, NULL}, 0},
                 {{{.name = "b", .dtype = CLV_U8, .offset = 1}, NULL}, 0}};
    clv_struct_spec spec = {{2, CLV_SPEC_FOLLOWS, NULL}, 2, sizeof *newer, &newer[0].known};
    EXPECT(clv_field(clv_structs_from_host(ctx, &spec.type, 0, NULL, "\1\2"), "b"), CLV_U8, "()",
           2);
    newer[1].later = 1;
    EXPECT_ERROR(clv_structs_zeros(ctx, &spec.type, 0, NULL), CLV_ERR_ARGUMENT, "newer clview");
    spec.member_spec_size = 8;
    EXPECT_ERROR(clv_structs_zeros(ctx, &spec.type, 0, NULL), CLV_ERR_ARGUMENT, "not the size");
    EXPECT_ERROR(described("S4", "M8[D]"), CLV_ERR_TYPE, "it has 3 bytes");
    EXPECT_ERROR(described("S3", "O"), CLV_ERR_TYPE, "member 'seen': 'O' is not");
    EXPECT_ERROR(described("S3", ">M8[D]"), CLV_ERR_TYPE, "byte order");
}
END_TEST

START_TEST(a_struct_labels_a_vector) {
    struct layer {
        float weights[2], bias;
    };
    struct model {
        float gain;
        struct layer layers[2];
    };
    const clv_member inner[] = {CLV_MEMBER_ARRAY(struct layer, weights, CLV_F32, 2),
                                CLV_MEMBER(struct layer, bias, CLV_F32)};
    const clv_struct layer = CLV_STRUCT(struct layer, inner);
    const clv_member_spec outer[] = {
        CLV_SPEC(CLV_MEMBER(struct model, gain, CLV_F32)),
        CLV_SPEC(CLV_MEMBER_STRUCT_ARRAY(struct model, layers, &layer, 2))};
    clv_struct_spec model = CLV_STRUCT_SPEC(struct model, outer);
    clv_array *parts = clv_label_as(COUNTING(CLV_F32, 7), &model.type);
    EXPECT(clv_field(parts, "layers.bias"), CLV_F32, "(2,)", 3, 6);
    EXPECT_ERROR(clv_label_as(COUNTING(CLV_F32, 8), &model.type), CLV_ERR_SHAPE, "length 7");
    EXPECT_ERROR(clv_label_as(COUNTING(CLV_I32, 7), &model.type), CLV_ERR_TYPE, "all be int32");
    model.count = 1;
    EXPECT_ERROR(clv_label_as(COUNTING(CLV_F32, 7), &model.type), CLV_ERR_TYPE, "no padding");
}
END_TEST

DEVICE_TESTS(text_and_dates_move_with_their_records, text_is_refused_by_name_and_type,
             short_text_is_lengthened_and_long_text_is_not_cut, times_compute_as_integers,
             text_prints_as_in_python, descriptions_of_other_versions_are_read,
             a_struct_labels_a_vector)
