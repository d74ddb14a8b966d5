#include "formula/locals.h"

#include "formula/constants.h"
#include "formula/literal.h"

Sequence *box_datum(const Datum *datum) {
    return datum_sequence(DATUM_TUPLE, 1, datum).sequence;
}

Sequence *box_named(clv_context *ctx, const Datum *datum) {
    /* A gradient identifies its variable by the handle, so every read of the name must give the
     * same one. */
    Datum named = *datum;
    if (datum_is_int64(datum) && !(named.array = datum_to_array(ctx, datum)))
        return NULL;
    return box_datum(&named);
}

static void unhold(Machine *machine, Local *local) {
    if (local->held)
        sequence_unhold(local->box, &machine->holdings);
    local->held = false;
}

void local_bind(Machine *machine, Local *local, Sequence *box) {
    if (box)
        sequence_hold(object_retain(box), &machine->holdings);
    unhold(machine, local);
    object_release(local->box);
    *local = (Local){box, box != NULL};
}

Datum machine_load(const Machine *machine, uint32_t symbol) {
    const Symbol *name = &machine->script->symbols.items[symbol];
    Datum datum;
    if (machine->locals[symbol].box)
        datum = machine->locals[symbol].box->items[0];
    else if (name->argument >= 0)
        datum = datum_of(machine->arguments[name->argument]);
    else if (!name->definition && has_builtin_value(name))
        return builtin_value(machine->ctx, name);
    else
        return error_datum(CLV_ERR_NAME, "'%s' has no value: no assignment to it has run%s",
                           name->name, name->definition ? " in this call" : "");
    datum.passed = name->argument >= 0;
    datum.from_variable = true;
    return datum;
}

const Datum *machine_result(const Machine *machine) {
    const Sequence *box = machine->locals[machine->script->symbols.count].box;
    return box && box->items[0].kind != DATUM_NONE ? box->items : NULL;
}

static void release_locals(Machine *machine, bool at_start) {
    const Script *script = machine->script;
    size_t statement = (size_t)(machine->statement - script->steps.items);
    for (size_t k = machine->statement->first_release;
         k < script->releases.count && script->releases.items[k].statement == statement; k++) {
        const Release *release = &script->releases.items[k];
        if (at_start && release->at_start)
            local_bind(machine, &machine->locals[release->symbol], NULL);
        else if (!at_start && !release->at_start)
            unhold(machine, &machine->locals[release->symbol]);
    }
}

void machine_free_dead(Machine *machine) {
    release_locals(machine, true);
}

void machine_unhold_spent(Machine *machine) {
    release_locals(machine, false);
}
