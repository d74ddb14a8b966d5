/* The values of a running script's names. */
#include "formula/machine.h"
#include "formula/names.h"

Datum machine_load(const Machine *machine, uint32_t symbol) {
    const Symbol *name = &machine->script->symbols.items[symbol];
    Datum datum;
    if (name->argument >= 0)
        datum = datum_of(machine->arguments[name->argument]);
    else if (machine->locals[symbol])
        datum = machine->locals[symbol]->items[0];
    else
        return builtin_value(machine->ctx, name);
    datum.passed = name->argument >= 0;
    datum.from_variable = true;
    return datum;
}

void machine_bind(Machine *machine, size_t symbol, Sequence *box) {
    object_release(machine->locals[symbol]);
    machine->locals[symbol] = object_retain(box);
}

const Datum *machine_result(const Machine *machine) {
    const Sequence *box = machine->locals[machine->script->symbols.count];
    return box && box->items[0].kind != DATUM_NONE ? box->items : NULL;
}
