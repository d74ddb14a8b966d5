#include "formula/blame.h"

#include "api/grad.h"
#include "api/handle.h"
#include "base/integer.h"
#include "formula/functions.h"

#include <stdlib.h>
#include <string.h>

enum { MOST_DESCRIBED = 4, LONGEST_QUOTE = 40 };

typedef struct Quote {
    char text[LONGEST_QUOTE + sizeof "..."];
} Quote;

/* An array that the message describes, and how the text spells it. */
typedef struct Described {
    Quote quote;
    Value value;
} Described;

typedef struct Description {
    const Machine *machine;
    int count;
    Described arrays[MOST_DESCRIBED];
} Description;

/* The text of a step, cut at the end of its first line, or between characters if it is long. */
static Quote quote_step(const Script *script, const ScriptStep *step) {
    const char *start = script->text + step->begin;
    int whole = (int)(step->end - step->begin);
    int length = (int)int_min(int_min(whole, LONGEST_QUOTE), (int64_t)strcspn(start, "\r\n"));
    while (length > 0 && length < whole && ((unsigned char)start[length] & 0xC0U) == 0x80U)
        length--;
    Quote quote;
    snprintf(quote.text, sizeof quote.text, "%.*s%s", length, start, length < whole ? "..." : "");
    return quote;
}

/* The last step of operand number `index`. */
static const ScriptStep *operand_step(const Script *script, const ScriptStep *step, size_t index) {
    size_t last = (size_t)(step - script->steps.items) - 1;
    for (size_t k = index + 1; k < step->count; k++)
        last = script_previous_operand(script, last);
    const ScriptStep *operand = &script->steps.items[last];
    return operand->opcode == DO_KEYWORD ? operand - 1 : operand;
}

static bool spells_out_items(const ScriptStep *step) {
    return step->opcode == DO_TUPLE || step->opcode == DO_LIST;
}

/* The array of an operand, or NULL. A name on the left counts only if it is written into. */
static const clv_array *array_of(const Machine *machine, const Datum *datum) {
    if (datum->kind != DATUM_TARGET)
        return datum->array;
    int64_t argument = machine->script->symbols.items[datum->symbol].argument;
    const Sequence *box = machine->locals[datum->symbol].box;
    if (argument >= 0)
        return machine->arguments[argument];
    return box && machine->statement->opcode == DO_UPDATE ? box->items->array : NULL;
}

static void add_array(Description *description, const ScriptStep *step, const Datum *datum) {
    const clv_array *array = array_of(description->machine, datum);
    if (!array || clv_is_host_scalar(array) || step->end == step->begin)
        return;
    Quote quote = quote_step(description->machine->script, step);
    for (int k = 0; k < description->count; k++)
        if (strcmp(description->arrays[k].quote.text, quote.text) == 0)
            return;
    description->arrays[description->count++] = (Described){quote, handle_value(array)};
}

/* Of a long list, only the first few items are looked at.
 * NOLINTNEXTLINE(misc-no-recursion): brackets nest at most MAX_NESTING deep. */
static void add_operands(Description *description, const ScriptStep *step, const Datum *operands) {
    for (size_t k = 0; k < step->count && k < CLV_MAX_RANK && description->count < MOST_DESCRIBED;
         k++) {
        const ScriptStep *operand = operand_step(description->machine->script, step, k);
        if (spells_out_items(operand))
            add_operands(description, operand, operands[k].sequence->items);
        else
            add_array(description, operand, &operands[k]);
    }
}

static void describe_operands(const Machine *machine, const ScriptStep *step,
                              const Datum *operands) {
    Description description = {.machine = machine};
    add_operands(&description, step, operands);
    const char *question = strrchr(error_message(), '?');
    const char *opening = question && !question[1] ? " Here" : "; here";
    for (int k = 0; k < description.count; k++) {
        const Described *array = &description.arrays[k];
        const char *link = k == 0 ? opening : k + 1 < description.count ? "," : ", and";
        const char *type =
            value_is_record(array->value) ? "a record" : dtypes[array->value.node->dtype].name;
        error_set(error_last(), "%s%s '%s' is %s of shape %s", error_message(), link,
                  array->quote.text, type, shape_text(value_shape(array->value)).text);
    }
}

/* The place of the argument `wrt` among the operands of a built-in function, or their count. */
static size_t find_wrt(const Script *script, const ScriptStep *step, const Datum *operands) {
    bool is_call = step->opcode == DO_CALL || step->opcode == DO_METHOD;
    const Function *function = is_call ? script->symbols.items[step->symbol].function : NULL;
    for (size_t k = 0; function && k < step->count && k < MAX_PARAMETERS; k++) {
        const char *name = operands[k].keyword ? operands[k].keyword : function->parameters[k].name;
        if (name && strcmp(name, "wrt") == 0)
            return k;
    }
    return step->count;
}

/* Turns "variable 2" into "variable 2 ('b')", or "variable 2 (in 'params')" for a named tuple. */
static void name_variable(const Script *script, const ScriptStep *step, const Datum *operands) {
    const char *message = error_message();
    const char *mention = strstr(message, VARIABLE_BY_NUMBER);
    size_t place = find_wrt(script, step, operands);
    if (!mention || place == step->count)
        return;
    char *rest = NULL;
    size_t number = strtoul(mention + strlen(VARIABLE_BY_NUMBER), &rest, 10);
    const ScriptStep *wrt = operand_step(script, step, place);
    if (number == 0) /* the word was used without a number */
        return;
    bool spelt_out = spells_out_items(wrt) && number <= wrt->count;
    error_set(error_last(), "%.*s (%s'%s')%s", (int)(rest - message), message,
              !spelt_out && datum_is_sequence(&operands[place]) ? "in " : "",
              quote_step(script, spelt_out ? operand_step(script, wrt, number - 1) : wrt).text,
              rest);
}

clv_status blame_operands(const Machine *machine, const ScriptStep *step, const Datum *operands) {
    clv_status status = error_status();
    bool takes_field = step->opcode == DO_ATTRIBUTE || step->opcode == DO_SUBSCRIPT;
    if (status == CLV_ERR_GRADIENT)
        name_variable(machine->script, step, operands);
    else if (status == CLV_ERR_SHAPE || status == CLV_ERR_TYPE || status == CLV_ERR_INDEX ||
             status == CLV_ERR_REPEATED || (status == CLV_ERR_NAME && takes_field))
        describe_operands(machine, step, operands);
    return status;
}

/* NOLINTNEXTLINE(misc-no-recursion): records nest to a limited depth. */
static bool is_stale(Value value) {
    for (size_t k = 0; value.columns && k < value.columns->count; k++)
        if (is_stale(value.columns->values[k]))
            return true;
    return !value.columns && value.node->memo.stale;
}

clv_status blame_stale_arguments(const Machine *machine) {
    clv_status status = error_status();
    const Script *script = machine->script;
    int count = 0;
    for (size_t k = 0; status == CLV_ERR_STALE && k < script->argument_count; k++) {
        /* One that the text has stored since is not at fault. */
        const Sequence *box = machine->locals[k].box;
        if (is_stale(handle_value(box ? box->items->array : machine->arguments[k])) &&
            count++ < MOST_DESCRIBED)
            error_set(status, "%s; the passed-in '%s' is stale", error_message(),
                      script->symbols.items[k].name);
    }
    return status;
}
