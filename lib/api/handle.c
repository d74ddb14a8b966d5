/* Handles, and the lists by which scopes own them. */
#include "api/handle.h"

#include "api/check.h"

#include <stdlib.h>
#include <utlist.h>

static void link_handle(clv_array *a, size_t depth) {
    a->depth = depth;
    DL_PREPEND(a->context->scopes[depth].handles, a);
}

static void unlink_handle(clv_array *a) {
    DL_DELETE(a->context->scopes[a->depth].handles, a);
}

clv_array *handle_new(clv_context *context, Value value) {
    if (value_failed(value)) {
        error_status();
        return NULL;
    }
    clv_array *a = check_rank(value_shape(value)->rank) ? NULL : memory_resize(NULL, sizeof *a);
    if (!a)
        return NULL;
    a->context = context;
    a->value = value;
    value_retain(value);
    link_handle(a, context->depth);
    context->handle_count++;
    return a;
}

void handle_move(clv_array *a, size_t depth) {
    unlink_handle(a);
    link_handle(a, depth);
}

void clv_release(clv_array *a) {
    if (!a)
        return;
    unlink_handle(a);
    a->context->handle_count--;
    value_release(a->value);
    free(a);
}

void handles_release_from(clv_context *context, size_t depth) {
    for (; depth <= context->depth; depth++)
        while (context->scopes[depth].handles)
            clv_release(context->scopes[depth].handles);
}

clv_array *clv_keep(clv_array *a) {
    if (handle_present(a))
        handle_move(a, 0);
    return a;
}

clv_array *clv_alias(clv_array *a) {
    return handle_present(a) ? handle_new(a->context, a->value) : NULL;
}

bool handle_present(const void *handle) {
    if (!handle)
        error_status();
    return handle != NULL;
}

Node *handle_node(const clv_array *a) {
    if (value_is_record(a->value))
        return error_null(CLV_ERR_TYPE, "this takes numbers, not a record; choose a field of %s",
                          layout_text(a->value.layout).text);
    return a->value.node;
}

Value *handle_values(size_t count, clv_array *const *arrays) {
    Value *values = pool_array(count, sizeof *values);
    for (size_t k = 0; values && k < count; k++)
        values[k] = arrays[k]->value;
    return values;
}
