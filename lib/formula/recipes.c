#include "formula/recipes.h"

#include "api/handle.h"
#include "graph/elementwise.h"
#include "graph/history.h"

#include <string.h>

enum { MOST_PINNED_ITEMS = 1024 };

HostNumber host_number_of(const Datum *datum) {
    if (datum_is_integer(datum))
        return (HostNumber){datum->kind, {.integer = datum->integer, .dtype = CLV_I64}};
    const Node *node = handle_value(datum->array).node;
    return (HostNumber){DATUM_ARRAY, number_from_scalar(node->dtype, node->value)};
}

Datum host_number_datum(clv_context *ctx, const HostNumber *number) {
    if (number->kind != DATUM_ARRAY)
        return (Datum){.kind = number->kind, .integer = number->number.integer};
    clv_dtype dtype = number->number.dtype;
    Node *node = node_weak(dtype, number_to_scalar(number->number, dtype));
    return datum_of(handle_new(ctx, value_plain(node)));
}

/* By their bits, which tell 0 from -0. */
bool host_numbers_equal(const HostNumber *a, const HostNumber *b) {
    const Number *x = &a->number, *y = &b->number;
    uint64_t bits[4];
    memcpy(bits, (double[]){x->real, x->imag, y->real, y->imag}, sizeof bits);
    return a->kind == b->kind && x->dtype == y->dtype && x->integer == y->integer &&
           bits[0] == bits[2] && bits[1] == bits[3];
}

int recipe_of(const Recipes *recipes, const Datum *datum) {
    return recipes && datum->recipe >= recipes->first_name
               ? (int)(datum->recipe - recipes->first_name)
               : -1;
}

static bool is_same(const Recipe *a, const Recipe *b) {
    return a->kind == b->kind && a->kind != RECIPE_CARRIED && a->step == b->step &&
           a->op == b->op && a->call == b->call && a->operand_count == b->operand_count &&
           memcmp(a->operands, b->operands, sizeof a->operands) == 0 &&
           host_numbers_equal(&a->value, &b->value);
}

static int find_or_add(Recipes *recipes, Recipe recipe, const Datum *number) {
    recipe.value = host_number_of(number);
    for (int k = 0; k < recipes->count; k++)
        if (is_same(&recipes->items[k], &recipe))
            return k;
    if (recipes->count == MAX_RECIPES) {
        recipes->unrepeatable = true;
        return -1;
    }
    recipes->items[recipes->count] = recipe;
    return recipes->count++;
}

int recipe_for(Recipes *recipes, const Datum *number) {
    int known = recipe_of(recipes, number);
    return known >= 0 ? known : find_or_add(recipes, (Recipe){.kind = RECIPE_LINE}, number);
}

void recipes_add(Recipes *recipes, Recipe recipe, Datum *number) {
    int place = recipes ? find_or_add(recipes, recipe, number) : -1;
    number->recipe = place < 0 ? 0 : recipes->first_name + (uint64_t)place;
}

Datum recipes_line(Recipes *recipes, Wide value, Wide step) {
    Datum number = datum_integer(value);
    if (step)
        recipes_add(recipes, (Recipe){.kind = RECIPE_LINE, .step = step}, &number);
    return number;
}

static bool is_line(const Recipe *recipe) {
    return recipe->kind == RECIPE_LINE && recipe->value.kind == DATUM_INTEGER &&
           integer_fits(recipe->value.number.integer, CLV_I32) &&
           integer_fits(recipe->step, CLV_I32);
}

/* A sum, difference or constant multiple of linear recipes is linear too. Knowing that lets the
 * overlap proofs see that `u[i]` and `u[i + 1]` differ in every trip. */
static Recipe as_line_if_can(const Recipes *recipes, Recipe recipe) {
    const Recipe *a = &recipes->items[recipe.operands[0]];
    const Recipe *b = &recipes->items[recipe.operands[recipe.operand_count - 1]];
    Recipe line = {.kind = RECIPE_LINE};
    if (recipe.kind != RECIPE_OPERATOR || !is_line(a) || !is_line(b))
        return recipe;
    if (recipe.op == OP_ADD || recipe.op == OP_SUBTRACT)
        line.step = recipe.op == OP_ADD ? a->step + b->step : a->step - b->step;
    else if (recipe.op == OP_NEGATIVE)
        line.step = -a->step;
    else if (recipe.op == OP_MULTIPLY && !(a->step && b->step))
        line.step = a->step * b->value.number.integer + b->step * a->value.number.integer;
    else
        return recipe;
    return line;
}

void recipes_note(Recipes *recipes, Op op, const ScriptStep *call, size_t count,
                  const Datum *operands, Datum *result) {
    bool numeric = count <= MAX_OPERANDS && datum_is_host_number(result);
    Recipe recipe = {.kind = call ? RECIPE_CALL : RECIPE_OPERATOR, .op = op, .call = call};
    for (size_t k = 0; numeric && k < count; k++)
        numeric =
            datum_is_host_number(&operands[k]) && !operands[k].keyword &&
            (recipe.operands[recipe.operand_count++] = recipe_for(recipes, &operands[k])) >= 0;
    if (numeric)
        recipes_add(recipes, as_line_if_can(recipes, recipe), result);
    else
        recipes_pin(recipes, count, operands);
}

/* NOLINTNEXTLINE(misc-no-recursion): the budget bounds its depth. */
static void pin_within(Recipes *recipes, size_t count, const Datum *data, int *budget) {
    for (const Datum *datum = data; datum < data + count && !recipes->unrepeatable; datum++) {
        if (recipe_of(recipes, datum) >= 0)
            recipes->items[recipe_of(recipes, datum)].pinned = true;
        if (!datum_is_sequence(datum))
            continue;
        *budget -= 1 + (int)datum->sequence->count;
        recipes->unrepeatable = *budget < 0;
        pin_within(recipes, datum->sequence->count, datum->sequence->items, budget);
    }
}

void recipes_pin(Recipes *recipes, size_t count, const Datum *data) {
    if (recipes)
        pin_within(recipes, count, data, &(int){MOST_PINNED_ITEMS});
}

static bool suits(const HostNumber *value, clv_dtype dtype) {
    if (!dtype_is_numeric(dtype) || dtype == CLV_BOOL || dtype == CLV_F16)
        return value->kind == DATUM_BOOL && dtype == CLV_BOOL;
    if (value->kind == DATUM_ARRAY)
        return dtypes[dtype].kind >= dtypes[value->number.dtype].kind;
    return integer_fits(value->number.integer, dtype_is_integer(dtype) ? dtype : CLV_I64);
}

static bool find_varying(Recipes *recipes, int place, clv_dtype dtype, Varying *varying) {
    const Recipe *recipe = &recipes->items[place];
    Counter *counter = recipes->tape->counter;
    int column = 0;
    while (column < counter->column_count &&
           (recipes->columns[column].recipe != place || recipes->columns[column].dtype != dtype))
        column++;
    if (column == MAX_COLUMNS)
        return false;
    recipes->columns[column] = (Column){place, dtype};
    counter->row[column] = number_to_scalar(recipe->value.number, dtype);
    counter->column_count += column == counter->column_count;
    *varying = (Varying){.counter = counter, .column = column};
    return true;
}

Datum recipes_operand(Recipes *recipes, clv_context *ctx, const Datum *datum, clv_dtype dtype) {
    int place = recipe_of(recipes, datum);
    Varying varying;
    if (place < 0 || !suits(&recipes->items[place].value, dtype) ||
        !find_varying(recipes, place, dtype, &varying)) {
        recipes_pin(recipes, 1, datum);
        return *datum;
    }
    Node *node = node_varying(dtype, varying);
    if (datum->array && history_note_stand_in(node, handle_value(datum->array).node))
        return FAILED_DATUM;
    return datum_of(handle_new(ctx, value_plain(node)));
}

static bool stand_in_for_integer(Recipes *recipes, clv_context *ctx, Datum *item) {
    int place = item->kind == DATUM_INTEGER ? recipe_of(recipes, item) : -1;
    const Recipe *recipe = place < 0 ? NULL : &recipes->items[place];
    Varying varying = {recipes->tape->counter, (int64_t)item->integer, 0, NO_COLUMN};
    if (recipe && is_line(recipe))
        varying.step = (int64_t)recipe->step;
    else if (!recipe || !find_varying(recipes, place, CLV_I64, &varying))
        return false;
    clv_array *array = handle_new(ctx, value_plain(node_varying(CLV_I64, varying)));
    if (array)
        *item = (Datum){
            .kind = DATUM_INTEGER, .integer = item->integer, .array = array, .varies = true};
    return array;
}

Datum recipes_index(Recipes *recipes, clv_context *ctx, const Datum *index) {
    bool several = index->kind == DATUM_TUPLE, any = false;
    size_t count = several ? index->sequence->count : 1;
    Datum items[2 * CLV_MAX_RANK + 1];
    if (!recipes || count > sizeof items / sizeof *items) {
        recipes_pin(recipes, 1, index);
        return (Datum){.kind = DATUM_NONE};
    }
    for (size_t k = 0; k < count; k++) {
        items[k] = several ? index->sequence->items[k] : *index;
        if (stand_in_for_integer(recipes, ctx, &items[k]))
            any = true;
        else
            recipes_pin(recipes, 1, &items[k]);
    }
    return any ? datum_sequence(DATUM_TUPLE, count, items) : (Datum){.kind = DATUM_NONE};
}
