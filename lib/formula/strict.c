#include "formula/strict.h"

#include "api/handle.h"
#include "api/strict.h"
#include "formula/literal.h"

clv_status strict_check_written(const Machine *machine, const Datum *destination) {
    if (!destination->picked)
        return CLV_OK;
    return strict_report(machine->ctx, CLV_ERR_STRICT,
                         "this writes through a name for single elements, index arrays or masks, "
                         "which changes their source, where NumPy would change a copy; bind it "
                         "with copy(...), or spell the subscript in the destination");
}

static bool is_outdated(const Datum *datum, int depth, size_t *budget) {
    for (size_t k = 0; datum->cell && k < datum->cell->picked.count; k++)
        if (datum->cell->picked.nodes[k]->memo.stale)
            return true;
    for (size_t k = 0;
         datum_is_sequence(datum) && depth > 0 && k<datum->sequence->count && * budget> 0; k++) {
        --*budget;
        if (is_outdated(&datum->sequence->items[k], depth - 1, budget))
            return true;
    }
    return false;
}

clv_status strict_check_read(const Machine *machine, size_t count, const Datum *data) {
    /* Lists that share their items can be far larger than their text. */
    size_t budget = machine->holdings.pick_count > 0 ? 4 * (size_t)MAX_SEQUENCE_ITEMS : 0;
    for (size_t k = 0; k < count; k++)
        if (is_outdated(&data[k], CLV_MAX_RANK, &budget))
            return strict_report(machine->ctx, CLV_ERR_STRICT,
                                 "this reads a name for single elements, index arrays or masks "
                                 "after their source was written, so it would see the new values, "
                                 "where NumPy has the old; bind it with copy(...)");
    return CLV_OK;
}

clv_status strict_check_rebinding(const Machine *machine, const char *name, clv_array *destination,
                                  const Datum *value) {
    clv_dtype to = clv_dtype_of(destination);
    if (machine->ctx->strictness == CLV_STRICT_OFF || to == CLV_RECORD ||
        (value->kind != DATUM_ARRAY && !datum_is_sequence(value)))
        return CLV_OK;
    clv_array *source = datum_to_array(machine->ctx, value);
    if (!source)
        return error_status();
    clv_dtype from = clv_dtype_of(source);
    if (from == CLV_RECORD)
        return CLV_OK;
    bool truncates = dtypes[from].kind == KIND_FLOAT && dtypes[to].kind < KIND_FLOAT;
    Shape joint = *handle_shape(source);
    bool broadcasts = !clv_is_host_scalar(source) && shape_count(&joint) < clv_size(destination);
    if (!truncates && !broadcasts)
        return CLV_OK;
    return strict_report(machine->ctx, CLV_ERR_STRICT,
                         "this %s the passed-in '%s', where Python would rebind the name; write "
                         "%s[...] = ... if that is meant, or assign to a new name",
                         truncates ? "truncates floats into" : "broadcasts an array over", name,
                         name);
}

clv_status strict_check_dropped(const Machine *machine, const Datum *value) {
    if (value->kind == DATUM_NONE || value->kind == DATUM_STRING || value->kind == DATUM_ELLIPSIS)
        return CLV_OK;
    return strict_report(machine->ctx, CLV_ERR_STRICT,
                         "the value of this expression is dropped; assign it, or to continue the "
                         "line above, put both in parentheses");
}
