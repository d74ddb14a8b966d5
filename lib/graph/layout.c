#include "graph/layout.h"

#include "base/error.h"

#include <string.h>
#include <xxhash.h>

static void release_nested(void *self) {
    const Layout *layout = self;
    for (size_t k = 0; k < layout->count; k++)
        object_release(layout->fields[k].nested);
}

/* The slot that holds this name, or the empty one where it belongs. */
static size_t *find_slot(const Layout *layout, const char *name, size_t length) {
    for (size_t probe = (size_t)XXH3_64bits(name, length);; probe++) {
        size_t *slot = &layout->slots[probe % layout->slot_count];
        if (!*slot)
            return slot;
        const char *held = layout->fields[*slot - 1].name;
        if (strncmp(held, name, length) == 0 && held[length] == '\0')
            return slot;
    }
}

/* Appends a field, and copies its name to `*names`, which moves on. */
static clv_status add_field(Layout *layout, const Field *field, char **names) {
    size_t length = strlen(field->name);
    size_t *slot = find_slot(layout, field->name, length);
    if (*slot)
        return error_set(CLV_ERR_NAME, "the field name '%s' is used twice", field->name);
    Field *added = &layout->fields[layout->count++];
    *slot = layout->count;
    *added = *field;
    added->name = memcpy(*names, field->name, length + 1);
    *names += length + 1;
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
    size_t slot_count = 2 * count + 1;
    size_t bytes = sizeof(Layout) + count * sizeof(Field) + slot_count * sizeof(size_t);
    for (size_t k = 0; k < count; k++)
        bytes += strlen(fields[k].name) + 1;
    Layout *layout = object_new(bytes, release_nested);
    if (!layout)
        return NULL;
    layout->kind = kind;
    layout->size = size;
    layout->depth = 1;
    layout->slot_count = slot_count;
    layout->slots = (size_t *)(void *)(layout->fields + count);
    char *names = (char *)(layout->slots + slot_count);
    for (size_t k = 0; k < count; k++)
        if (add_field(layout, &fields[k], &names))
            return NULL;
    return layout;
}

int64_t layout_find(const Layout *layout, const char *name, size_t length) {
    return length > layout->longest_name ? -1 : (int64_t)*find_slot(layout, name, length) - 1;
}

static bool field_equal(const Field *a, const Field *b) {
    return strcmp(a->name, b->name) == 0 && a->dtype == b->dtype && a->offset == b->offset &&
           shape_equal(&a->shape, &b->shape) && layout_equal(a->nested, b->nested);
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

bool layout_is_gapless(const Layout *layout) {
    int64_t covered = 0;
    for (size_t k = 0; k < layout->count; k++) {
        const Field *field = &layout->fields[k];
        if (field->nested && !layout_is_gapless(field->nested))
            return false;
        covered += shape_count(&field->shape) * field_item_size(field);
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
