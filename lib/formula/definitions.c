#include "formula/definitions.h"

#include "formula/locals.h"

#include <string.h>

clv_status definition_bind(Machine *machine, const ScriptStep *step, const Datum *defaults) {
    Datum function = datum_sequence(DATUM_FUNCTION, step->count, defaults);
    /* Find the number of the definition from the last statement of its body. */
    function.integer = machine->script->steps.items[step->jump - 1].definition - 1;
    Sequence *box = box_datum(&function);
    if (!box)
        return error_status();
    local_bind(machine, &machine->locals[step->symbol], box);
    return CLV_OK;
}

static const char *name_of(const Machine *machine, const Definition *definition) {
    return script_name(machine->script, &machine->script->steps.items[definition->step]);
}

/* Sets values[k] to the argument or the default of parameter k. */
static clv_status match_arguments(const Machine *machine, const Datum *function, size_t count,
                                  const Datum *arguments, const Datum **values) {
    const Definition *definition = definition_of(machine, function);
    const Symbol *parameters = machine->script->symbols.items + definition->first_local;
    const char *name = name_of(machine, definition);
    size_t wanted = definition->parameter_count;
    for (size_t k = 0; k < count; k++) {
        const char *keyword = arguments[k].keyword;
        size_t place = keyword ? 0 : k;
        while (keyword && place < wanted && strcmp(parameters[place].name, keyword) != 0)
            place++;
        if (place >= wanted)
            return keyword ? error_set(CLV_ERR_NAME, "%s has no argument '%s'", name, keyword)
                           : error_set(CLV_ERR_ARGUMENT, "%s takes %zu argument%s, not %zu", name,
                                       wanted, wanted == 1 ? "" : "s", count);
        if (values[place])
            return error_set(CLV_ERR_ARGUMENT, "'%s' is given twice", keyword);
        values[place] = &arguments[k];
    }
    size_t required = wanted - function->sequence->count;
    for (size_t k = 0; k < wanted; k++) {
        if (!values[k] && k < required)
            return error_set(CLV_ERR_ARGUMENT, "the argument '%s' of %s is missing",
                             parameters[k].name, name);
        if (!values[k])
            values[k] = &function->sequence->items[k - required];
    }
    return CLV_OK;
}

static clv_status check_limits(Machine *machine, const Datum *function) {
    if (machine->running[function->integer])
        return error_set(CLV_ERR_LIMIT,
                         "'%s' is running already, and formulas have no recursion; write a loop",
                         name_of(machine, definition_of(machine, function)));
    if (machine->call_depth == MAX_NESTING)
        return error_set(CLV_ERR_LIMIT, "the calls nest deeper than the limit of %d", MAX_NESTING);
    if (++machine->calls > MAX_CALLS_PER_TRIP)
        return error_set(CLV_ERR_LIMIT,
                         "this unrolls more calls than the limit of %d; write a loop",
                         MAX_CALLS_PER_TRIP);
    return CLV_OK;
}

clv_status definition_enter(Machine *machine, const Datum *function, size_t count,
                            const Datum *arguments) {
    const Definition *definition = definition_of(machine, function);
    TRY(check_limits(machine, function));
    const Datum **values = pool_array(definition->parameter_count, sizeof *values);
    TRY(values ? match_arguments(machine, function, count, arguments, values) : error_status());
    for (size_t k = 0; k < definition->parameter_count; k++) {
        Sequence *box = box_named(machine->ctx, values[k]);
        if (!box)
            return error_status();
        local_bind(machine, &machine->locals[definition->first_local + k], box);
    }
    machine->running[function->integer] = true;
    machine->call_depth++;
    return CLV_OK;
}

void definition_leave(Machine *machine, const Datum *function) {
    const Definition *definition = definition_of(machine, function);
    for (size_t k = 0; k < definition->local_count; k++)
        local_bind(machine, &machine->locals[definition->first_local + k], NULL);
    machine->running[function->integer] = false;
    machine->call_depth--;
}
