/* The .npy header parser and writer, on blocks of memory. */
#include "support/support.h"

#include "base/object.h"
#include "io/npy_header.h"

#include <string.h>

static NpyHeader header;

static clv_status parse_version(int version, const char *dict) {
    size_t length = strlen(dict);
    const char numbers[] = {(char)version,        0, (char)length, (char)(length >> 8),
                            (char)(length >> 16), 0};
    Text file = {0};
    text_append(&file, NPY_MAGIC);
    text_append_bytes(&file, numbers, version == 1 ? 4 : 6);
    text_append(&file, dict);
    return npy_parse_header(file.characters, file.length, &header);
}

static clv_status parse(const char *type, const char *shape) {
    Text dict = {0};
    text_format(&dict, "{'descr': %s, 'fortran_order': False, 'shape': %s, }  \n", type, shape);
    return parse_version(2, dict.characters);
}

START_TEST(reads_number_types) {
    static const struct {
        const char *text;
        clv_dtype dtype;
        bool swapped;
    } types[] = {
        {"'|b1'", CLV_BOOL, false}, {"'|i1'", CLV_I8, false},      {"'>i2'", CLV_I16, true},
        {"'<u4'", CLV_U32, false},  {"'=u8'", CLV_U64, false},     {"'<f2'", CLV_F16, false},
        {"'>c16'", CLV_C128, true}, {"'<M8[ns]'", CLV_I64, false}, {"'>m8[25s]'", CLV_I64, true},
        {"'<d'", CLV_F64, false},   {"'float32'", CLV_F32, false},
    };
    for (size_t k = 0; k < sizeof types / sizeof *types; k++) {
        EXPECT_OK(parse(types[k].text, "(2, 3)"));
        ck_assert_int_eq(header.type.dtype, types[k].dtype);
        ck_assert_int_eq(header.type.swapped, types[k].swapped);
        ck_assert_int_eq(header.data_bytes, 6 * (int64_t)clv_dtype_size(types[k].dtype));
    }
}
END_TEST

START_TEST(reads_other_writers_spellings) {
    EXPECT_OK(parse_version(1, "{\"shape\":(3L,4L),u'fortran_order':True,\r\n\t'descr':u'<i4'}"));
    ck_assert_str_eq(shape_text(&header.shape).text, "(3, 4)");
    ck_assert(header.fortran_order && !header.components);
    EXPECT_OK(parse("'<f8'", "()"));
    ck_assert_int_eq(header.data_bytes, 8);
}
END_TEST

START_TEST(reads_padding_nesting_titles_and_array_fields) {
    EXPECT_OK(parse("[('a', '|u1'), ('', '|V3'), (('Title', 'b'), [('x', '>f4', (2, 3))], 2),"
                    " ('c', ('<i2', (3,)), (2,)), ('', '|V4')]",
                    "(5,)"));
    const NpyField *fields = header.type.fields;
    ck_assert_uint_eq(header.type.field_count, 3);
    ck_assert_str_eq(fields[1].name, "b");
    ck_assert_int_eq(fields[1].offset, 4);
    ck_assert_int_eq(fields[1].type.size, 24);
    ck_assert(fields[1].type.fields[0].type.swapped);
    ck_assert_int_eq(fields[2].offset, 52);
    ck_assert_str_eq(shape_text(&fields[2].shape).text, "(2, 3)");
    ck_assert_int_eq(header.data_bytes, 5 * 68);
}
END_TEST

START_TEST(decodes_names) {
    EXPECT_OK(parse(
        "[(\"it's\", '|u1'), ('\\'\\\\\\n\\x41\\101\\u03b1\\U0001f600', '|u1'), ('\xe9', '|u1')]",
        "()"));
    ck_assert_str_eq(header.type.fields[0].name, "it's");
    ck_assert_str_eq(header.type.fields[1].name, "'\\\nAAα😀");
    ck_assert_str_eq(header.type.fields[2].name, "é"); /* Latin-1 before version 3 */
    EXPECT_OK(
        parse_version(3, "{'descr': [('温度', '<f4')], 'fortran_order': False, 'shape': ()}"));
    ck_assert_str_eq(header.type.fields[0].name, "温度");
    EXPECT_ERROR(parse_version(3, "{'\xe9': 1}"), CLV_ERR_FORMAT, "UTF-8");
    EXPECT_ERROR(parse("[('a\\x00', '|u1')]", "()"), CLV_ERR_FORMAT, "NUL");
    EXPECT_ERROR(parse("[('\\Uffffffff', '|u1')]", "()"), CLV_ERR_FORMAT, "invalid character");
}
END_TEST

START_TEST(reads_the_codes_of_text_and_times) {
    static const struct {
        const char *text, *code;
        int64_t size;
    } types[] = {
        {"'<U5'", "<U5", 20},          {"'>U1'", ">U1", 4},    {"'a3'", "|S3", 3},
        {"'|V8'", "|V8", 8},           {"'<c32'", "<c32", 32}, {"'<M8'", "<M8", 8},
        {"'>m8[25s]'", "<m8[25s]", 8}, {"'<M8[?]'", "", 8},    {"'<f8'", "", 8},
    };
    for (size_t k = 0; k < sizeof types / sizeof *types; k++) {
        EXPECT_OK(parse(types[k].text, "(2,)"));
        ck_assert_str_eq(header.type.code.text, types[k].code);
        ck_assert_int_eq(header.data_bytes, 2 * types[k].size);
        ck_assert(!header.pickled);
    }
    EXPECT_OK(parse("[('a', '<i4'), ('b', [('c', '|O')])]", "(2,)"));
    ck_assert(header.pickled);
}
END_TEST

START_TEST(names_what_it_cannot_hold) {
    EXPECT_ERROR(parse("[('id', '<i4'), ('name', '<U8x')]", "(2,)"), CLV_ERR_FORMAT,
                 "field 'name': it holds an unknown type ('<U8x')");
    EXPECT_ERROR(parse("'<U99999999999999999999'", "(2,)"), CLV_ERR_FORMAT, "unknown type");
    EXPECT_ERROR(parse("''", "(2,)"), CLV_ERR_FORMAT, "unknown type");
    EXPECT_ERROR(parse("[]", "(2,)"), CLV_ERR_FORMAT, "no fields");
    EXPECT_ERROR(parse("[('a', '|u1'), ('a', '|u1')]", "()"), CLV_ERR_FORMAT,
                 "two fields named 'a'");
}
END_TEST

START_TEST(refuses_damage) {
    EXPECT_ERROR(npy_parse_header("", 0, &header), CLV_ERR_FORMAT, "empty");
    EXPECT_ERROR(npy_parse_header("1,2,3\n4,5,6\n", 12, &header), CLV_ERR_FORMAT,
                 "not a .npy file");
    EXPECT_ERROR(parse_version(4, "{}"), CLV_ERR_FORMAT, "version 4.0");
    EXPECT_ERROR(parse_version(1, "{'descr': '<f4', 'shape': ()}"), CLV_ERR_FORMAT, "keys");
    EXPECT_ERROR(parse_version(1, "{'descr': '<f4"), CLV_ERR_FORMAT, "not closed");
    EXPECT_ERROR(parse_version(1, "{} {}"), CLV_ERR_FORMAT, "follows");
    EXPECT_ERROR(parse("'<f4'", "(-1,)"), CLV_ERR_FORMAT, "shape");
    EXPECT_ERROR(parse("'<f4'", "(2 3)"), CLV_ERR_FORMAT, "comma");
    EXPECT_ERROR(parse("[('a',)]", "()"), CLV_ERR_FORMAT, "field");
}
END_TEST

START_TEST(refuses_sizes_past_the_limits) {
    EXPECT_ERROR(parse("'<f4'", "(99999999999999999999,)"), CLV_ERR_FORMAT, "too large");
    EXPECT_ERROR(parse("'<f4'", "(4294967296, 4294967296)"), CLV_ERR_LIMIT, "");
    EXPECT_ERROR(parse("[('a', '<f8', (1099511627776,))]", "(1099511627776,)"), CLV_ERR_LIMIT,
                 "bytes");
    EXPECT_ERROR(parse("[('a', '|u1'), ('', '|V99999999999999999999')]", "()"), CLV_ERR_LIMIT,
                 "bytes");
    EXPECT_ERROR(parse("'<f4'", "(1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1,1)"), CLV_ERR_LIMIT, "16 axes");
    EXPECT_ERROR(npy_parse_header(NPY_MAGIC "\2\0\xff\xff\xff\xff", 12, &header), CLV_ERR_LIMIT,
                 "limit");
    char *brackets = memset(pool_array(100001, 1), '[', 100000);
    EXPECT_ERROR(parse(brackets, "()"), CLV_ERR_LIMIT, "nests");
}
END_TEST

static Text written(const char *type, const char *shape) {
    EXPECT_OK(parse(type, shape));
    Text file = {0};
    EXPECT_OK(npy_append_header(&file, &header));
    ck_assert_uint_eq(file.length % 64, 0);
    ck_assert_int_eq(file.characters[file.length - 1], '\n');
    return file;
}

START_TEST(writes_what_numpy_writes) {
    const char *type =
        "[('a\\'\\x0a', '|u1'), ('', '|V3'), ('b', [('x', '<f4', (2,))], (3,)), ('', '|V4')]";
    Text file = written(type, "(7,)"), expected = {0};
    text_format(&expected, "{'descr': %s, 'fortran_order': False, 'shape': (7,), } ", type);
    ck_assert_mem_eq(file.characters, NPY_MAGIC "\1\0\xb6\0", 10);
    ck_assert_mem_eq(file.characters + 10, expected.characters, expected.length);
    for (size_t size = 1; size < file.length; size++)
        EXPECT_ERROR(npy_parse_header(file.characters, size, &header), CLV_ERR_FORMAT, "truncated");
}
END_TEST

START_TEST(writes_the_oldest_version_that_fits) {
    ck_assert_int_eq(written("[('\\u03b1', '<f4')]", "()").characters[NPY_MAGIC_BYTES], 3);
    Text type = {0};
    for (int k = 0; k < 10000; k++)
        text_format(&type, "%s('part%d', '<f4')", k ? ", " : "[", k);
    text_append(&type, "]");
    Text file = written(type.characters, "()");
    ck_assert_int_eq(file.characters[NPY_MAGIC_BYTES], 2);
    EXPECT_OK(npy_parse_header(file.characters, file.length, &header));
    ck_assert_str_eq(header.type.fields[9999].name, "part9999");
}
END_TEST

HOST_TESTS(reads_number_types, reads_other_writers_spellings,
           reads_padding_nesting_titles_and_array_fields, decodes_names,
           reads_the_codes_of_text_and_times, names_what_it_cannot_hold, refuses_damage,
           refuses_sizes_past_the_limits, writes_what_numpy_writes,
           writes_the_oldest_version_that_fits)
