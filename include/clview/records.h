/** @file
 * Records: arrays with named fields, stored as structs, columns or components.
 *
 * Elementwise functions apply to structs and columns field by field, and give columns.
 */
#ifndef CLVIEW_RECORDS_H
#define CLVIEW_RECORDS_H

#include <clview/lists.h>

/** How an array holds its fields. */
typedef enum clv_record_kind {
    CLV_PLAIN = 0,     /**< It has none. */
    CLV_STRUCTS = 1,   /**< Each element is a C struct. */
    CLV_COLUMNS = 2,   /**< Each field is an array of its own. */
    CLV_COMPONENTS = 3 /**< A numeric array whose last axis is cut into named, shaped parts. */
} clv_record_kind;

/** The most levels that records can nest. */
#define CLV_MAX_NESTING 32

struct clv_struct;

/** One member of a C struct. The CLV_MEMBER macros are its initialisers. */
typedef struct clv_member {
    const char *name;                /**< Any text that no other member has. */
    clv_dtype dtype;                 /**< CLV_RECORD for a nested struct. */
    const struct clv_struct *nested; /**< The nested struct, else NULL. */
    size_t offset;                   /**< In bytes, from the start of the struct. */
    size_t size;                     /**< In bytes, to check the type and shape; 0 for no check. */
    int rank;                        /**< 0 unless the member is an array. */
    int64_t dims[CLV_MAX_RANK];      /**< The shape of an array member. */
} clv_member;

/** A C struct, padded or packed. Members must not overlap; bytes that none covers are padding.
 * Calls copy the description, so it can be built at run time and freed afterwards.
 *
 *     struct particle { float pos[3]; int32_t cell; };
 *     static const clv_member members[] = {
 *         CLV_MEMBER_ARRAY(struct particle, pos, CLV_F32, 3),
 *         CLV_MEMBER(struct particle, cell, CLV_I32),
 *     };
 *     static const clv_struct particle = CLV_STRUCT(struct particle, members);
 */
typedef struct clv_struct {
    size_t size;               /**< The struct's sizeof. */
    size_t count;              /**< The number of members. */
    const clv_member *members; /**< In the order that fields will have. */
} clv_struct;

/** A clv_member and more about it. Later versions add to its end, where zero asks for nothing. */
typedef struct clv_member_spec {
    clv_member member; /**< Its `dtype` and `nested` are ignored if there is a `numpy_type`. */
    /** NumPy's code for text, raw bytes, a long double or a time: "S8", "U3", "V4", "f16", "M8[D]"
     * or "m8[s]". NULL for a number or a struct. */
    const char *numpy_type;
} clv_member_spec;

/** The `count` of a clv_struct that is the start of a clv_struct_spec. */
#define CLV_SPEC_FOLLOWS SIZE_MAX

/** A C struct described by clv_member_spec. It records their size, so a program keeps working when
 * they grow. Pass the address of its `type` wherever a clv_struct is taken.
 *
 *     struct station { char name[8]; float depth; };
 *     static const clv_member_spec members[] = {
 *         CLV_SPEC_NUMPY(struct station, name, "S8"),
 *         CLV_SPEC(CLV_MEMBER(struct station, depth, CLV_F32)),
 *     };
 *     static const clv_struct_spec station = CLV_STRUCT_SPEC(struct station, members);
 */
typedef struct clv_struct_spec {
    clv_struct type;                /**< The struct's sizeof, CLV_SPEC_FOLLOWS and NULL. */
    size_t count;                   /**< The number of members. */
    size_t member_spec_size;        /**< `sizeof(clv_member_spec)`, as the program was compiled. */
    const clv_member_spec *members; /**< In the order that fields will have. */
} clv_struct_spec;

/* clang-format off */
/** @cond */
#define CLV_DETAIL_PLACE(type, name) offsetof(type, name), sizeof(((type *)0)->name)
/** @endcond */

/** A numeric member. */
#define CLV_MEMBER(type, name, dtype) {#name, (dtype), NULL, CLV_DETAIL_PLACE(type, name), 0, {0}}

/** A member that is an array of numbers; its lengths come last. */
#define CLV_MEMBER_ARRAY(type, name, dtype, ...) \
    {#name, (dtype), NULL, CLV_DETAIL_PLACE(type, name), CLV_DETAIL_RANK(__VA_ARGS__), {__VA_ARGS__}}

/** A member that is a struct; `nested` points to its clv_struct. */
#define CLV_MEMBER_STRUCT(type, name, nested) \
    {#name, CLV_RECORD, (nested), CLV_DETAIL_PLACE(type, name), 0, {0}}

/** A member that is an array of structs; its lengths come last. */
#define CLV_MEMBER_STRUCT_ARRAY(type, name, nested, ...)                                    \
    {#name, CLV_RECORD, (nested), CLV_DETAIL_PLACE(type, name), CLV_DETAIL_RANK(__VA_ARGS__), \
     {__VA_ARGS__}}

/** The initialiser of a clv_struct, from an array of members. */
#define CLV_STRUCT(type, members) {sizeof(type), sizeof(members) / sizeof((members)[0]), (members)}

/** The initialiser of a clv_member_spec, from that of a clv_member. */
#define CLV_SPEC(...) {__VA_ARGS__, NULL}

/** The initialiser of a clv_member_spec for one element of a NumPy type. */
#define CLV_SPEC_NUMPY(type, name, numpy_type) {CLV_MEMBER(type, name, CLV_RECORD), (numpy_type)}

/** The initialiser of a clv_struct_spec, from an array of clv_member_spec. */
#define CLV_STRUCT_SPEC(type, members)                                                \
    {{sizeof(type), CLV_SPEC_FOLLOWS, NULL}, sizeof(members) / sizeof((members)[0]), \
     sizeof((members)[0]), (members)}
/* clang-format on */

/** An array of structs whose bytes are all zero. */
CLV_API clv_array *clv_structs_zeros(clv_context *ctx, const clv_struct *type, int rank,
                                     const int64_t *dims);

/** An array with a copy of the structs at `data`. clv_read() and clv_write() move them again. */
CLV_API clv_array *clv_structs_from_host(clv_context *ctx, const clv_struct *type, int rank,
                                         const int64_t *dims, const void *data);

/** Copies a record into structs, laid out as a C compiler would: in order, each field aligned. */
CLV_API clv_array *clv_to_structs(clv_array *records);

/** Copies a record into structs of the given type. Fields are matched by name and converted, and
 * those that the type lacks are left out. */
CLV_API clv_array *clv_structs_as(clv_array *records, const clv_struct *type);

/** A record whose fields are `values` themselves, not copies: arrays, views, expressions or
 * records. `names` is a comma-separated list, as from CLV_ARGS(). The record's shape is the
 * longest prefix that the values' shapes share. */
CLV_API clv_array *clv_columns(const char *names, size_t count, clv_array *const *values);

/** clv_columns() with one string for each name, which may hold any character. */
CLV_API clv_array *clv_columns_named(const char *const *names, size_t count,
                                     clv_array *const *values);

/** Copies a record or a component vector into columns, each a dense array. */
CLV_API clv_array *clv_to_columns(clv_array *records);

/** Copies `values` into one vector of their common type, in which each is a named part that keeps
 * its shape. A value with fields becomes a nested part. */
CLV_API clv_array *clv_components(const char *names, size_t count, clv_array *const *values);

/** clv_components() with one string for each name, which may hold any character. */
CLV_API clv_array *clv_components_named(const char *const *names, size_t count,
                                        clv_array *const *values);

/** clv_components() of the fields of a record. */
CLV_API clv_array *clv_to_components(clv_array *records);

/** A name and a shape for one run of a vector. */
typedef struct clv_part {
    const char *name;           /**< Any text that no other part has. */
    int rank;                   /**< 0 for a scalar. */
    int64_t dims[CLV_MAX_RANK]; /**< The part's shape. */
} clv_part;

/** A view of `a` as components. The parts, in order, must fill its last axis. */
CLV_API clv_array *clv_label(clv_array *a, size_t count, const clv_part *parts);

/** clv_label() with the members of a struct as the parts, which may nest. They all have the type of
 * `a`, and follow one another with no padding. Unlike clv_part, this description can grow: see
 * clv_struct_spec. */
CLV_API clv_array *clv_label_as(clv_array *a, const clv_struct *type);

/** A view of `a` with the components of `like`, whose last axis has the same length. */
CLV_API clv_array *clv_label_like(clv_array *a, clv_array *like);

/** A view of a component vector without its names. */
CLV_API clv_array *clv_unlabel(clv_array *a);

/** A view of one field; its own axes follow the record's. `path` is a name, or names joined by
 * dots, such as "pos.x". A name that itself holds dots is found too, and comes first.
 *
 * A field of text, raw bytes, long doubles or Python objects is CLV_ERR_TYPE. A time is CLV_I64. */
CLV_API clv_array *clv_field(clv_array *a, const char *path);

/** A view of field number `index`. */
CLV_API clv_array *clv_field_at(clv_array *a, int64_t index);

/** The number of fields, not counting nested ones: 0 for a plain array, -1 on failure. */
CLV_API int64_t clv_field_count(const clv_array *a);

/** The name of field number `index`, valid for as long as the handle. */
CLV_API const char *clv_field_name(const clv_array *a, int64_t index);

/** NumPy's code for field number `index`, such as "<U3" or "<M8[D]", if no clv_dtype says it all.
 * NULL for numbers and records, and on failure. Valid for as long as the handle. */
CLV_API const char *clv_field_numpy_type(const clv_array *a, int64_t index);

/** The number of the field with exactly this name, or -1. An absent name is not a failure. */
CLV_API int64_t clv_field_index(const clv_array *a, const char *name);

/** Where field number `index` starts: in bytes within the struct that clv_read() gives, or for
 * components in elements along the last axis. Returns -1 on failure. */
CLV_API int64_t clv_field_offset(const clv_array *a, int64_t index);

/** How `a` holds its fields. CLV_PLAIN on failure. */
CLV_API clv_record_kind clv_record_kind_of(const clv_array *a);

#endif
