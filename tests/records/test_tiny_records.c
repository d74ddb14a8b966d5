/* Records as structs, columns and components. */
#include "support/support.h"

#include <stdlib.h>
#include <string.h>

typedef struct Point {
    float x, y;
} Point;

typedef struct Particle {
    int8_t tag;
    Point pos;
    double weights[3];
    Point trail[2];
} Particle;

typedef struct __attribute__((packed)) Packed {
    uint8_t flag;
    float value;
} Packed;

static const clv_member point_members[] = {CLV_MEMBER(Point, x, CLV_F32),
                                           CLV_MEMBER(Point, y, CLV_F32)};
static const clv_struct point = CLV_STRUCT(Point, point_members);

static const clv_member particle_members[] = {
    CLV_MEMBER(Particle, tag, CLV_I8),
    CLV_MEMBER_STRUCT(Particle, pos, &point),
    CLV_MEMBER_ARRAY(Particle, weights, CLV_F64, 3),
    CLV_MEMBER_STRUCT_ARRAY(Particle, trail, &point, 2),
};
static const clv_struct particle = CLV_STRUCT(Particle, particle_members);

static const clv_member packed_members[] = {CLV_MEMBER(Packed, flag, CLV_U8),
                                            CLV_MEMBER(Packed, value, CLV_F32)};
static const clv_struct packed = CLV_STRUCT(Packed, packed_members);

enum { PADDING = 0xAB };

static clv_array *three_particles(void) {
    Particle host[3];
    memset(host, PADDING, sizeof host);
    for (int k = 0; k < 3; k++) {
        host[k].tag = (int8_t)(2 - k);
        host[k].pos = (Point){(float)k, (float)(10 + k)};
        for (int j = 0; j < 3; j++)
            host[k].weights[j] = 3 * k + j;
        host[k].trail[0] = host[k].trail[1] = (Point){(float)-k, 0};
    }
    return clv_structs_from_host(ctx, &particle, CLV_DIMS(3), host);
}

static clv_array *pair(const char *names, clv_array *first, clv_array *second) {
    return clv_columns(names, CLV_ARRAYS(first, second));
}

static clv_array *weights_and_bias(void) {
    clv_array *w = COUNTING(CLV_F32, 2, 2);
    clv_array *b = clv_num(ctx, 0.5);
    return clv_components(CLV_ARGS(w, b));
}

START_TEST(struct_fields_nest) {
    clv_array *p = three_particles();
    EXPECT(clv_field(p, "pos.y"), CLV_F32, "(3,)", 10, 11, 12);
    EXPECT(clv_field(p, "weights"), CLV_F64, "(3, 3)", 0, 1, 2, 3, 4, 5, 6, 7, 8);
    EXPECT(clv_field(p, "trail.x"), CLV_F32, "(3, 2)", 0, 0, -1, -1, -2, -2);
    EXPECT(clv_field(clv_take(p, 0, clv_argsort(clv_field(p, "tag"), 0)), "weights"), CLV_F64,
           "(3, 3)", 6, 7, 8, 3, 4, 5, 0, 1, 2);
    ck_assert(clv_record_kind_of(p) == CLV_STRUCTS && clv_field_count(p) == 4);
    ck_assert(clv_item_size(p) == sizeof(Particle) && clv_field_index(p, "trail") == 3);
    ck_assert_int_eq(clv_field_offset(p, 2), offsetof(Particle, weights));
    ck_assert_str_eq(clv_field_name(p, 1), "pos");
    EXPECT_ERROR(clv_field(p, "pos.z"), CLV_ERR_NAME, "no field 'z' among (x, y)");
    EXPECT_ERROR(clv_field(p, "tag.z"), CLV_ERR_NAME, "plain int8");
    EXPECT_ERROR(clv_field_at(p, 4), CLV_ERR_INDEX, "number 4");
    EXPECT_ERROR(clv_sum(p), CLV_ERR_TYPE, "(tag, pos, weights, trail)");
}
END_TEST

START_TEST(writes_leave_padding_alone) {
    clv_array *p = three_particles();
    EXPECT_OK(clv_assign(clv_field(p, "tag"), clv_int(ctx, 7)));
    EXPECT_OK(clv_assign(clv_at(p, 0, 0), clv_structs_zeros(ctx, &particle, 0, NULL)));
    Particle host[3];
    EXPECT_OK(clv_read(clv_copy(clv_flip(p, CLV_ALL_AXES)), CLV_RECORD, host, sizeof host));
    ck_assert(host[0].tag == 7 && host[0].pos.y == 12 && host[2].tag == 0 && host[2].pos.y == 0);
    for (int k = 0; k < 3; k++)
        ck_assert_int_eq(((const unsigned char *)&host[k])[1], PADDING);
}
END_TEST

START_TEST(packed_structs) {
    Packed host[] = {{1, 1.5F}, {2, 2.5F}, {3, 3.5F}};
    clv_array *p = clv_structs_zeros(ctx, &packed, CLV_DIMS(3));
    EXPECT_OK(clv_write(clv_flip(p, CLV_ALL_AXES), CLV_RECORD, host, sizeof host));
    EXPECT_OK(clv_update(clv_field(p, "value"), clv_mul, clv_field(p, "flag")));
    EXPECT_OK(clv_assign(p, clv_roll(p, 0, 1)));
    EXPECT(clv_field(p, "value"), CLV_F32, "(3,)", 1.5, 10.5, 5);
    ck_assert_int_eq(clv_item_size(clv_to_structs(p)), 8);
}
END_TEST

START_TEST(descriptions_are_checked) {
    clv_member members[] = {CLV_MEMBER(Point, x, CLV_F32), CLV_MEMBER(Point, y, CLV_I16)};
    clv_struct type = CLV_STRUCT(Point, members);
    EXPECT_ERROR(clv_structs_zeros(ctx, &type, 0, NULL), CLV_ERR_TYPE,
                 "member 'y': it has 4 bytes");
    members[1] = (clv_member){.name = "y", .dtype = CLV_F64, .offset = 4};
    EXPECT_ERROR(clv_structs_zeros(ctx, &type, 0, NULL), CLV_ERR_ARGUMENT, "past the end");
    members[1] = (clv_member){.name = "y", .dtype = CLV_F32, .offset = 3};
    EXPECT_ERROR(clv_structs_zeros(ctx, &type, 0, NULL), CLV_ERR_ARGUMENT, "'x' and 'y' overlap");
    members[1] = (clv_member){.name = "x", .dtype = CLV_F32, .offset = 4};
    EXPECT_ERROR(clv_structs_zeros(ctx, &type, 0, NULL), CLV_ERR_NAME, "'x' is used twice");
    members[1] = (clv_member){.name = "y", .dtype = CLV_RECORD, .nested = &type};
    EXPECT_ERROR(clv_structs_zeros(ctx, &type, 0, NULL), CLV_ERR_LIMIT, "32 deep");
}
END_TEST

START_TEST(columns_share_their_arrays) {
    clv_array *pos = COUNTING(CLV_F32, 3, 2);
    clv_array *id = COUNTING(CLV_I8, 3);
    clv_array *table = clv_columns(CLV_ARGS(pos, id));
    ck_assert(clv_rank(table) == 1 && clv_is_stored(table));
    EXPECT_OK(clv_assign(clv_slice(table, 0, 0, 2, 1), ARRAY(CLV_I32, 8, 9)));
    EXPECT(pos, CLV_F32, "(3, 2)", 8, 8, 9, 9, 4, 5);
    EXPECT(clv_field(clv_mask(table, clv_less(id, clv_int(ctx, 9))), "id"), CLV_I8, "(2,)", 8, 2);
    ck_assert(!clv_is_stored(pair("a, b", id, clv_negative(id))));
    EXPECT_ERROR(pair("a", id, id), CLV_ERR_NAME, "2 values, but 1 name in");
    EXPECT_ERROR(clv_columns(CLV_ARGS(clv_at(id, 0, 0))), CLV_ERR_NAME, "in a variable first");
    EXPECT_ERROR(pair("a, a", id, id), CLV_ERR_NAME, "twice");
    EXPECT_ERROR(clv_assign(id, table), CLV_ERR_TYPE, "(pos, id)");
}
END_TEST

START_TEST(names_can_hold_anything) {
    const char *names[] = {"a.b", "a", "x, \"y\""};
    clv_array *inner = pair("b, c", clv_int(ctx, 2), clv_int(ctx, 3));
    clv_array *record =
        clv_columns_named(names, CLV_ARRAYS(clv_int(ctx, 1), inner, clv_int(ctx, 4)));
    EXPECT(clv_field(record, "a.b"), CLV_I64, "()", 1);
    EXPECT(clv_field(clv_field_at(record, 1), "b"), CLV_I64, "()", 2);
    EXPECT(clv_field(record, "a.c"), CLV_I64, "()", 3);
    EXPECT(clv_field(clv_to_structs(record), names[2]), CLV_I64, "()", 4);
}
END_TEST

START_TEST(assignment_matches_names) {
    clv_array *points = clv_structs_zeros(ctx, &point, CLV_DIMS(2));
    EXPECT_OK(clv_assign(points, pair("y, x", ARRAY(CLV_I8, 1, 2), clv_num(ctx, 0.5))));
    EXPECT_OK(clv_accumulate(clv_take(points, 0, ARRAY(CLV_I32, 0, 0)), points));
    Point host[2];
    EXPECT_OK(clv_read(points, CLV_RECORD, host, sizeof host));
    ck_assert(host[0].x == 1.5F && host[0].y == 4 && host[1].x == 0.5F && host[1].y == 2);
    clv_array *one = clv_int(ctx, 1);
    EXPECT_ERROR(clv_assign(points, pair("x, z", one, one)), CLV_ERR_NAME, "(x, y) and (x, z)");
    EXPECT_ERROR(clv_assign(points, pair("x, y", one, clv_complex(ctx, 0, 1))), CLV_ERR_TYPE,
                 "field 'y'");
    EXPECT(clv_field(points, "x"), CLV_F32, "(2,)", 1.5, 0.5);
}
END_TEST

START_TEST(storages_convert) {
    NEEDS_FP64();
    clv_array *columns = clv_to_columns(three_particles());
    ck_assert_int_eq(clv_record_kind_of(clv_field(columns, "trail")), CLV_COLUMNS);
    ck_assert_int_eq(clv_item_size(columns), sizeof(Particle));
    Particle host[3];
    EXPECT_OK(clv_read(columns, CLV_RECORD, host, sizeof host));
    ck_assert(host[2].weights[1] == 7 && host[1].trail[1].x == -1 && host[0].tag == 2);
    host[1].pos.x = 99;
    EXPECT_OK(clv_write(columns, CLV_RECORD, host, sizeof host));
    EXPECT(clv_field(clv_structs_as(columns, &particle), "pos.x"), CLV_F32, "(3,)", 0, 99, 2);
    EXPECT(clv_field(clv_to_components(columns), "pos.y"), CLV_F64, "(3,)", 10, 11, 12);
}
END_TEST

START_TEST(a_struct_takes_just_the_fields_that_it_has) {
    typedef struct Height {
        double y;
    } Height;
    typedef struct Brief {
        Height pos;
    } Brief;
    const clv_member inner[] = {CLV_MEMBER(Height, y, CLV_F64)};
    const clv_struct height = CLV_STRUCT(Height, inner);
    const clv_member outer[] = {CLV_MEMBER_STRUCT(Brief, pos, &height)};
    const clv_struct brief = CLV_STRUCT(Brief, outer);
    Brief host[3];
    EXPECT_OK(clv_read(clv_structs_as(three_particles(), &brief), CLV_RECORD, host, sizeof host));
    ck_assert(host[0].pos.y == 10 && host[2].pos.y == 12);
    clv_array *with_scalar = pair("step, y", clv_int(ctx, 7), ARRAY(CLV_F32, 1, 2));
    EXPECT(clv_field(clv_structs_as(with_scalar, &height), "y"), CLV_F64, "(2,)", 1, 2);
    EXPECT_ERROR(clv_structs_as(with_scalar, &brief), CLV_ERR_NAME, "matched by name");
    EXPECT_ERROR(clv_read(three_particles(), CLV_RECORD, host, 3), CLV_ERR_ARGUMENT,
                 "has 3 elements of");
}
END_TEST

START_TEST(shared_trailing_axes_can_become_members) {
    typedef struct Motion {
        float pos[2], vel[2];
    } Motion;
    const clv_member members[] = {CLV_MEMBER_ARRAY(Motion, pos, CLV_F32, 2),
                                  CLV_MEMBER_ARRAY(Motion, vel, CLV_F32, 2)};
    clv_array *a = COUNTING(CLV_F32, 3, 2);
    clv_array *columns = pair("pos, vel", a, clv_negative(a));
    clv_array *structs = clv_structs_as(columns, &(clv_struct)CLV_STRUCT(Motion, members));
    ck_assert(clv_rank(columns) == 2 && clv_rank(structs) == 1);
    EXPECT(clv_field(clv_add(columns, structs), "vel"), CLV_F32, "(3, 2)", 0, -2, -4, -6, -8, -10);
}
END_TEST

START_TEST(operations_go_field_by_field) {
    clv_array *p = three_particles();
    EXPECT(clv_field(clv_mul(p, ARRAY(CLV_I8, 1, 0, 2)), "weights"), CLV_F64, "(3, 3)", 0, 1, 2, 0,
           0, 0, 12, 14, 16);
    EXPECT_OK(clv_update(clv_field(p, "pos"), clv_sub, clv_ones_like(clv_field(p, "pos"))));
    EXPECT(clv_field(clv_concatenate(CLV_ARRAYS(p, clv_slice(p, 0, 0, 1, 1)), 0), "pos.y"), CLV_F32,
           "(4,)", 9, 10, 11, 9);
    EXPECT(clv_field(clv_pad(p, CLV_DIMS(1, 0), CLV_PAD_CONSTANT), "weights"), CLV_F64, "(4, 3)", 0,
           0, 0, 0, 1, 2, 3, 4, 5, 6, 7, 8);
    EXPECT(clv_field(clv_zeros_like(p), "tag"), CLV_I8, "(3,)", 0, 0, 0);
}
END_TEST

START_TEST(scalar_components) {
    clv_array *a = clv_ones(ctx, CLV_F64, CLV_DIMS(2, 3));
    clv_array *b = clv_num(ctx, 0);
    clv_array *vector = clv_components(CLV_ARGS(a, b));
    EXPECT(clv_field(vector, "b"), CLV_F64, "()", 0);
    EXPECT_OK(clv_assign(clv_field(vector, "b"), clv_int(ctx, 3)));
    EXPECT_OK(clv_update(clv_field(vector, "a"), clv_mul, clv_field(vector, "b")));
    EXPECT(vector, CLV_F64, "(7,)", 3, 3, 3, 3, 3, 3, 3);
    EXPECT(a, CLV_F64, "(2, 3)", 1, 1, 1, 1, 1, 1);
    char *text = NULL;
    size_t length = 0;
    FILE *stream = open_memstream(&text, &length);
    EXPECT_OK(clv_print(vector, stream));
    fclose(stream);
    ck_assert(strchr(text, 'b') && strchr(text, '3'));
    free(text);
}
END_TEST

START_TEST(names_follow_the_last_axis) {
    clv_array *p = weights_and_bias();
    clv_array *batch = clv_stack(CLV_ARRAYS(p, clv_add(p, p)), 0);
    EXPECT(clv_field(batch, "b"), CLV_F32, "(2,)", 0.5, 1);
    EXPECT(clv_field(clv_copy(clv_take(batch, 0, ARRAY(CLV_I32, 1))), "w"), CLV_F32, "(1, 2, 2)", 0,
           2, 4, 6);
    EXPECT(clv_field(clv_sum_axes(batch, CLV_DIMS(0), false), "b"), CLV_F32, "()", 1.5);
    ck_assert_int_eq(clv_field_count(clv_broadcast_to(p, CLV_DIMS(0, 5))), 2);
    ck_assert_int_eq(clv_field_count(clv_flip(p, CLV_ALL_AXES)), 0);
    ck_assert_int_eq(clv_field_count(clv_roll(batch, 1, 1)), 0);
    ck_assert_int_eq(clv_field_count(clv_slice(clv_ravel(batch), 0, 0, 5, 1)), 0);
    ck_assert_int_eq(clv_field_count(clv_transpose(clv_broadcast_to(p, CLV_DIMS(5, 5)))), 0);
}
END_TEST

START_TEST(layouts_go_on_vectors) {
    clv_array *vector = COUNTING(CLV_F32, 5);
    const clv_part parts[] = {{"b", 0, {0}}, {"w", 2, {2, 2}}};
    clv_array *other = clv_label(vector, 2, parts);
    clv_array *p = weights_and_bias();
    EXPECT_OK(clv_assign(clv_field(other, "b"), clv_int(ctx, 9)));
    EXPECT(clv_field(clv_label_like(vector, p), "w"), CLV_F32, "(2, 2)", 9, 1, 2, 3);
    EXPECT(clv_field(clv_add(p, clv_unlabel(other)), "b"), CLV_F32, "()", 4.5);
    EXPECT(clv_field(clv_add(p, weights_and_bias()), "b"), CLV_F32, "()", 1);
    EXPECT_ERROR(clv_add(p, other), CLV_ERR_NAME, "(w, b) and (b, w)");
    EXPECT_ERROR(clv_assign(p, other), CLV_ERR_NAME, "(w, b) and (b, w)");
    EXPECT_ERROR(clv_label(vector, 1, parts), CLV_ERR_SHAPE, "length 1");
}
END_TEST

START_TEST(components_nest_and_convert) {
    clv_array *layer = weights_and_bias();
    clv_array *rate = clv_int(ctx, 2);
    clv_array *model = clv_components(CLV_ARGS(rate, layer));
    EXPECT(clv_field(model, "layer.b"), CLV_F32, "()", 0.5);
    clv_array *structs = clv_to_structs(model);
    ck_assert_int_eq(clv_rank(structs), 0);
    EXPECT(clv_to_components(structs), CLV_F32, "(6,)", 2, 0, 1, 2, 3, 0.5);
    EXPECT(clv_field(clv_to_columns(model), "layer.w"), CLV_F32, "(2, 2)", 0, 1, 2, 3);
}
END_TEST

DEVICE_TESTS(struct_fields_nest, writes_leave_padding_alone, packed_structs,
             descriptions_are_checked, columns_share_their_arrays, names_can_hold_anything,
             assignment_matches_names, storages_convert, a_struct_takes_just_the_fields_that_it_has,
             shared_trailing_axes_can_become_members, operations_go_field_by_field,
             scalar_components, names_follow_the_last_axis, layouts_go_on_vectors,
             components_nest_and_convert)
