#include "graph/layout.h"

#include "base/error.h"

#include <stdlib.h>
#include <string.h>

static void finish_layout(void *self) {
    Layout *layout = self;
    hash_clear(&layout->table);
    for (size_t k = 0; k < layout->count; k++)
        object_release(layout->fields[k].nested);
}

int64_t layout_find(const Layout *layout, const char *name, size_t length) {
    const HashEntry *entry =
        length > layout->longest_name ? NULL : hash_find(&layout->table, name, length);
    return entry ? entry - layout->entries : -1;
}

static clv_status enter_name(Layout *layout, const char *name, size_t length) {
    if (layout_find(layout, name, length) >= 0)
        return error_set(CLV_ERR_NAME, "the field name '%s' is used twice", name);
    return hash_insert(&layout->table, &layout->entries[layout->count], name, length);
}

/* Appends a field, and copies its name to `*names`, which moves on. */
static clv_status add_field(Layout *layout, const Field *field, char **names) {
    size_t length = strlen(field->name);
    const char *name = memcpy(*names, field->name, length + 1);
    *names += length + 1;
    TRY(enter_name(layout, name, length));
    Field *added = &layout->fields[layout->count++];
    *added = *field;
    added->name = name;
    layout->coded = layout->coded || field->code.kind != CODE_NONE;
    if (length > layout->longest_name)
        layout->longest_name = length;
    if (object_retain(field->nested) && field->nested->depth >= layout->depth)
        layout->depth = field->nested->depth + 1;
    return layout_check_depth(layout->depth);
}

clv_status layout_check_depth(int depth) {
    if (depth > CLV_MAX_NESTING)
        return error_set(CLV_ERR_LIMIT, "records nest more than %d deep", CLV_MAX_NESTING);
    return CLV_OK;
}

const Layout *layout_new(clv_record_kind kind, int64_t size, size_t count, const Field *fields) {
    size_t bytes = sizeof(Layout) + count * (sizeof(Field) + sizeof(HashEntry));
    for (size_t k = 0; k < count; k++)
        bytes += strlen(fields[k].name) + 1;
    Layout *layout = object_new(bytes, finish_layout);
    if (!layout)
        return NULL;
    layout->kind = kind;
    layout->size = size;
    layout->depth = 1;
    layout->entries = (HashEntry *)(void *)(layout->fields + count);
    char *names = (char *)(layout->entries + count);
    for (size_t k = 0; k < count; k++)
        if (add_field(layout, &fields[k], &names))
            return NULL;
    return layout;
}

static int by_offset(const void *a, const void *b) {
    int64_t left = (*(const Field *const *)a)->offset;
    int64_t right = (*(const Field *const *)b)->offset;
    return (left > right) - (left < right);
}

static clv_status check_apart(const Layout *layout) {
    const Field **sorted = pool_array(layout->count, sizeof(Field *));
    if (!sorted)
        return error_status();
    size_t count = 0;
    for (size_t k = 0; k < layout->count; k++)
        if (field_size(&layout->fields[k]) > 0)
            sorted[count++] = &layout->fields[k];
    qsort(sorted, count, sizeof(Field *), by_offset);
    for (size_t k = 1; k < count; k++)
        if (sorted[k]->offset < sorted[k - 1]->offset + field_size(sorted[k - 1]))
            return error_set(CLV_ERR_ARGUMENT, "the members '%s' and '%s' overlap",
                             sorted[k - 1]->name, sorted[k]->name);
    return CLV_OK;
}

const Layout *layout_of_struct(int64_t size, size_t count, const Field *members) {
    const Layout *layout = layout_new(CLV_STRUCTS, size, count, members);
    return layout && !check_apart(layout) ? layout : NULL;
}

const Layout *layout_of_opaque(const TypeCode *code) {
    clv_dtype unit = code->text[1] == 'U' ? CLV_U32 : CLV_U8;
    Field bytes = {.name = "bytes", .dtype = unit, .shape = {1, {code->size / dtypes[unit].size}}};
    return layout_new(CLV_STRUCTS, code->size, 1, &bytes);
}

const Layout *layout_of_columns(const Layout *names, const TypeCode *codes) {
    bool same = !names || names->kind == CLV_COLUMNS;
    for (size_t k = 0; same && names && codes && k < names->count; k++)
        same = code_equal(&names->fields[k].code, &codes[k]);
    if (same)
        return names;
    Field *fields = pool_array(names->count, sizeof *fields);
    if (!fields)
        return NULL;
    for (size_t k = 0; k < names->count; k++) {
        fields[k].name = names->fields[k].name;
        fields[k].code = codes ? codes[k] : names->fields[k].code;
    }
    return layout_new(CLV_COLUMNS, 0, names->count, fields);
}

static bool field_equal(const Field *a, const Field *b) {
    return strcmp(a->name, b->name) == 0 && a->dtype == b->dtype && a->offset == b->offset &&
           code_equal(&a->code, &b->code) && shape_equal(&a->shape, &b->shape) &&
           layout_equal(a->nested, b->nested);
}

bool layout_equal(const Layout *a, const Layout *b) {
    if (a == b)
        return true;
    if (!a || !b || a->kind != b->kind || a->size != b->size || a->count != b->count)
        return false;
    for (size_t k = 0; k < a->count; k++)
        if (!field_equal(&a->fields[k], &b->fields[k]))
            return false;
    return true;
}

int64_t field_item_size(const Field *field) {
    return field->nested ? field->nested->size : dtypes[field->dtype].size;
}

clv_status field_set_code(Field *member, const TypeCode *code) {
    member->code = *code;
    if (!code_is_opaque(code)) {
        member->dtype = CLV_I64;
        return CLV_OK;
    }
    member->dtype = CLV_RECORD;
    member->nested = layout_of_opaque(code);
    return member->nested ? CLV_OK : error_status();
}

clv_status field_place(Field *member, size_t offset, size_t struct_size) {
    int64_t size;
    if (__builtin_mul_overflow(shape_count(&member->shape), field_item_size(member), &size) ||
        offset > struct_size || (size_t)size > struct_size - offset)
        return error_set(CLV_ERR_ARGUMENT, "it runs past the end of its struct of %zu bytes",
                         struct_size);
    member->offset = (int64_t)offset;
    return CLV_OK;
}

int64_t field_size(const Field *member) {
    return shape_count(&member->shape) * field_item_size(member);
}

bool layout_is_gapless(const Layout *layout) {
    int64_t covered = 0;
    for (size_t k = 0; k < layout->count; k++) {
        const Field *field = &layout->fields[k];
        if (field->nested && !layout_is_gapless(field->nested))
            return false;
        covered += field_size(field);
    }
    return covered == layout->size;
}

LayoutText layout_text(const Layout *layout) {
    LayoutText out = {"("};
    size_t length = 1;
    size_t shown = 0;
    for (; shown < layout->count; shown++) {
        const char *name = layout->fields[shown].name;
        if (length + strlen(name) + sizeof ", , ...)" > sizeof out.text)
            break;
        length += (size_t)snprintf(out.text + length, sizeof out.text - length, "%s%s",
                                   shown ? ", " : "", name);
    }
    const char *rest = shown ? ", ..." : "...";
    snprintf(out.text + length, sizeof out.text - length, "%s)", shown < layout->count ? rest : "");
    return out;
}
