#include "formula/forecast.h"

#include "base/arithmetic.h"
#include "formula/calls.h"
#include "formula/operators.h"

clv_status forecast_start(Forecast *forecast, Machine *machine, const Recipes *recipes) {
    size_t count = (size_t)recipes->count;
    HostNumber *numbers = pool_array(2 * count + 1, sizeof *numbers);
    if (!numbers)
        return error_status();
    for (size_t k = 0; k < count; k++)
        numbers[k] = recipes->items[k].value;
    *forecast = (Forecast){machine, recipes, 0, numbers, numbers + count, CLV_OK};
    return CLV_OK;
}

static bool apply(Forecast *forecast, const Recipe *recipe, HostNumber *result) {
    clv_context *ctx = forecast->machine->ctx;
    ErrorState before;
    error_save(&before);
    PoolMark mark = pool_mark();
    clv_scope scope = clv_scope_begin(ctx);
    Datum operands[MAX_OPERANDS], value = FAILED_DATUM;
    bool ready = scope.context;
    for (int k = 0; ready && k < recipe->operand_count; k++)
        ready = (operands[k] = host_number_datum(ctx, &forecast->next[recipe->operands[k]])).kind;
    if (ready)
        value = recipe->call
                    ? call_builtin(forecast->machine, recipe->call, operands)
                    : apply_operator(ctx, recipe->op, (size_t)recipe->operand_count, operands);
    bool known = datum_is_host_number(&value);
    if (known)
        *result = host_number_of(&value);
    clv_scope_end(scope);
    pool_drain(mark);
    forecast->failure = error_end_try(&before);
    return known && !forecast->failure;
}

static bool work_out(Forecast *forecast, const Recipe *recipe, HostNumber *number) {
    if (recipe->kind == RECIPE_LINE) {
        *number = recipe->value;
        Wide growth = wide_product(recipe->step, forecast->trip + 1);
        if (growth == WIDE_OVERFLOW ||
            __builtin_add_overflow(number->number.integer, growth, &number->number.integer))
            return false;
    } else if (recipe->kind == RECIPE_CARRIED) {
        *number = forecast->numbers[recipe->operands[0]];
    } else if (!apply(forecast, recipe, number)) {
        return false;
    }
    return recipe->pinned ? host_numbers_equal(number, &recipe->value)
                          : number->kind == recipe->value.kind &&
                                number->number.dtype == recipe->value.number.dtype;
}

static bool fill_row(const Forecast *forecast, Scalar *row) {
    const Tape *tape = forecast->recipes->tape;
    for (int k = 0; k < tape->counter->column_count; k++) {
        Column column = forecast->recipes->columns[k];
        Number number = forecast->next[column.recipe].number;
        if (!integer_fits(number.integer, dtype_is_integer(column.dtype) ? column.dtype : CLV_I64))
            return false;
        row[k] = number_to_scalar(number, column.dtype);
    }
    for (size_t k = 0; k < tape->tables.count; k++) {
        const Table *table = tape->tables.items[k];
        if (table->varying.counter != tape->counter)
            continue;
        int64_t index = varying_at(&table->varying, forecast->trip + 1, row).integer;
        if (index < 0 || index > table->high)
            return false;
    }
    return true;
}

bool forecast_advance(Forecast *forecast, Scalar *row) {
    for (int k = 0; k < forecast->recipes->count; k++)
        if (!work_out(forecast, &forecast->recipes->items[k], &forecast->next[k]))
            return false;
    if (!fill_row(forecast, row))
        return false;
    HostNumber *older = forecast->numbers;
    forecast->numbers = forecast->next;
    forecast->next = older;
    forecast->trip++;
    return true;
}
