#include "formula/views.h"

#include "api/handle.h"
#include "formula/access.h"
#include "graph/history.h"

#include <string.h>

static const char *const sharing_functions[] = {"reshape",
                                                "ravel",
                                                "squeeze",
                                                "expand_dims",
                                                "transpose",
                                                "permute_dims",
                                                "matrix_transpose",
                                                "swapaxes",
                                                "moveaxis",
                                                "flip",
                                                "flipud",
                                                "fliplr",
                                                "diagonal",
                                                "diag",
                                                "broadcast_to",
                                                "sliding_window_view",
                                                "real",
                                                "imag",
                                                "view",
                                                "label_like",
                                                "unlabel",
                                                NULL};
static const char *const picking_functions[] = {"take", "take_along_axis", "roll", NULL};

static bool is_among(const Function *function, const char *const *names) {
    while (*names && (**names != *function->name || strcmp(*names, function->name) != 0))
        names++;
    return *names;
}

bool function_gives_view(const Function *function) {
    return is_among(function, sharing_functions) || is_among(function, picking_functions);
}

bool function_shares_array(const Function *function) {
    return function_gives_view(function) || strcmp(function->name, "asarray") == 0;
}

static Datum join_cell(Datum view, size_t count, const Datum *operands, ViewRecipe recipe) {
    Datum *others = pool_array(count, sizeof *others);
    if (!others)
        return FAILED_DATUM;
    memcpy(others, operands, count * sizeof *others);
    others[recipe.place] = (Datum){.kind = DATUM_NONE, .keyword = operands[recipe.place].keyword};
    recipe.operands = datum_sequence(DATUM_TUPLE, count, others).sequence;
    view.cell =
        recipe.operands ? cell_new_view(view.array, operands[recipe.place].cell, recipe) : NULL;
    if (!view.cell)
        return FAILED_DATUM;
    view.array = view.cell->array;
    return view;
}

static Datum link_to_base(const Machine *machine, Datum view, bool picks, size_t count,
                          const Datum *operands, ViewRecipe recipe) {
    const Datum *base = &operands[recipe.place];
    if (view.kind != DATUM_ARRAY || base->kind != DATUM_ARRAY || !machine->script->writes)
        return view;
    Value value = handle_value(view.array);
    if (!value_is_stored(value))
        return base->cell && !picks && !clv_is_host_scalar(view.array)
                   ? join_cell(view, count, operands, recipe)
                   : view;
    /* A pick of a computed array is a copy, and stays one if the text has since stored the
     * array. */
    bool may_be_copy = picks && !value_is_record(value);
    /* So is a pick whose index changes from trip to trip, since the writes that would change it in
     * later trips are not known. */
    if (may_be_copy && (history_is_automatic(value.node->storage) ||
                        (map_varies(value.node->map) && !machine->script->differentiates)))
        return datum_of(
            handle_new(machine->ctx, value_labelled(node_snapshot(value.node), value.layout)));
    view.picked = base->picked || (picks && machine->ctx->strictness != CLV_STRICT_OFF);
    return view;
}

static bool index_picks(const Datum *index, const clv_array *view) {
    bool several = index->kind == DATUM_TUPLE;
    const Datum *items = several ? index->sequence->items : index;
    bool integers = true;
    for (size_t k = 0; k < (several ? index->sequence->count : 1); k++) {
        if (items[k].kind == DATUM_ARRAY || items[k].kind == DATUM_BOOL ||
            datum_is_sequence(&items[k]))
            return true;
        integers = integers && items[k].kind == DATUM_INTEGER;
    }
    /* One record of an array is a view in NumPy too. */
    return integers && handle_shape(view)->rank == 0 && !value_is_record(handle_value(view));
}

/* If the index has integers that change from trip to trip, this takes `view` again through varying
 * nodes, puts that index in `varying`, and returns true. Otherwise it pins the index. */
static bool take_in_every_trip(const Machine *machine, const Datum *base, const Datum *index,
                               Datum *varying, Datum *view) {
    Recipes *recipes = machine_recipes(machine);
    ErrorState before;
    error_save(&before);
    *varying =
        base->kind == DATUM_ARRAY ? recipes_index(recipes, machine->ctx, index) : FAILED_DATUM;
    Datum again =
        varying->kind == DATUM_TUPLE ? access_subscript(machine->ctx, base, varying) : FAILED_DATUM;
    if (error_end_try(&before))
        *view = FAILED_DATUM;
    if (again.kind == DATUM_ARRAY && view->kind == DATUM_ARRAY) {
        *view = again;
        return true;
    }
    recipes_pin(recipes, 1, index);
    if (!datum_is_sequence(base))
        recipes_pin(recipes, 1, base);
    return false;
}

Datum view_subscript(const Machine *machine, const Datum *base, const Datum *index,
                     bool in_destination) {
    Datum view = access_subscript(machine->ctx, base, index), varying;
    if (view.kind != DATUM_FAILED && machine_recipes(machine) &&
        take_in_every_trip(machine, base, index, &varying, &view))
        index = &varying;
    bool picks = !in_destination && view.kind == DATUM_ARRAY && index_picks(index, view.array);
    return link_to_base(machine, view, picks, 2, (Datum[]){*base, *index}, (ViewRecipe){0});
}

Datum view_attribute(const Machine *machine, const Datum *base, const char *name) {
    return link_to_base(machine, access_attribute(machine->ctx, base, name), false, 1, base,
                        (ViewRecipe){.attribute = name});
}

Datum view_call(const Machine *machine, const Function *function, size_t count, const Datum *data,
                bool in_destination) {
    Datum result = builtin_call(machine->ctx, function, machine->explanation, count, data);
    if (result.kind != DATUM_ARRAY || !machine->script->writes || !function_gives_view(function))
        return result;
    /* Of a vector, diag builds a new matrix. */
    if (function->api.with_integer == clv_diag && clv_rank(result.array) == 2)
        return result;
    size_t place = 0;
    while (data[place].keyword && strcmp(data[place].keyword, function->parameters[0].name) != 0)
        place++;
    return link_to_base(machine, result, !in_destination && is_among(function, picking_functions),
                        count, data, (ViewRecipe){.function = function, .place = place});
}

Datum view_rows(const Machine *machine, const Datum *datum) {
    if (datum->kind != DATUM_ARRAY || clv_rank(datum->array) == 0 ||
        clv_dim(datum->array, 0) > MAX_SEQUENCE_ITEMS)
        return unpack_datum(datum);
    size_t count = (size_t)clv_dim(datum->array, 0);
    Datum *rows = pool_array(count, sizeof *rows);
    for (size_t k = 0; rows && k < count; k++) {
        Datum index = datum_integer(k);
        if ((rows[k] = view_subscript(machine, datum, &index, false)).kind == DATUM_FAILED)
            return FAILED_DATUM;
    }
    return rows ? datum_sequence(DATUM_TUPLE, count, rows) : FAILED_DATUM;
}

clv_array *view_again(clv_context *ctx, const Cell *cell) {
    const ViewRecipe *recipe = &cell->recipe;
    size_t count = recipe->operands->count;
    Datum *operands = pool_array(count, sizeof *operands);
    if (!operands)
        return NULL;
    memcpy(operands, recipe->operands->items, count * sizeof *operands);
    operands[recipe->place].kind = DATUM_ARRAY;
    operands[recipe->place].array = cell->base->array;
    if (recipe->function)
        return builtin_call(ctx, recipe->function, NULL, count, operands).array;
    return recipe->attribute ? access_attribute(ctx, operands, recipe->attribute).array
                             : access_subscript(ctx, &operands[0], &operands[1]).array;
}
