#include "exec/varying.h"

#include "base/number.h"
#include "exec/tape.h"

enum { DEEPEST_INDEX = 8 };

static bool set_line(Varying *line, Wide first, Wide step) {
    line->first = (int64_t)first;
    line->step = (int64_t)step;
    return integer_fits(first, CLV_I64) && integer_fits(step, CLV_I64);
}

static bool combine(Op op, Varying a, Varying b, Varying *line) {
    *line = (Varying){.counter = a.counter ? a.counter : b.counter, .column = NO_COLUMN};
    if ((a.counter && b.counter && a.counter != b.counter) || a.column != NO_COLUMN ||
        b.column != NO_COLUMN)
        return false;
    if (op == OP_MULTIPLY)
        return !(a.step && b.step) && set_line(line, (Wide)a.first * b.first,
                                               (Wide)a.first * b.step + (Wide)a.step * b.first);
    if (op == OP_NEGATIVE || op == OP_CAST)
        return op == OP_CAST ? set_line(line, a.first, a.step)
                             : set_line(line, -(Wide)a.first, -(Wide)a.step);
    Wide sign = op == OP_ADD ? 1 : -1;
    return (op == OP_ADD || op == OP_SUBTRACT) &&
           set_line(line, a.first + sign * b.first, a.step + sign * b.step);
}

/* NOLINTNEXTLINE(misc-no-recursion): to a limited depth. */
static bool find_line(const Node *node, int depth, Varying *line) {
    if (node->dtype != CLV_I64 || node->shape.rank > 0)
        return false;
    if (node->constant || node->kind == NODE_VARYING) {
        *line = node->constant ? (Varying){NULL, node->value.integer, 0, NO_COLUMN} : node->varying;
        return true;
    }
    Varying a, b;
    return node->kind == NODE_ELEMENTWISE && node->input_count > 0 && depth < DEEPEST_INDEX &&
           find_line(node->inputs[0], depth + 1, &a) &&
           find_line(node->inputs[node->input_count - 1], depth + 1, &b) &&
           combine(node->op, a, b, line);
}

/* Returns whether the index stays inside the axis. A negative one is moved to count from 0. */
static bool keep_inside(Varying *index, int64_t length) {
    int64_t trip_count = index->counter->trip_count;
    Wide first = trip_count < 0 ? varying_now(index).integer : index->first;
    Wide last = trip_count < 0 ? first : first + (Wide)index->step * (trip_count - 1);
    int64_t shift = first < 0 ? length : 0;
    index->first += shift;
    return first + shift >= 0 && first + shift < length && last + shift >= 0 &&
           last + shift < length;
}

static bool holds(const Table *table, const Varying *index, int64_t length) {
    const Varying *held = &table->varying;
    return table->high == length - 1 && held->counter == index->counter &&
           held->first == index->first && held->step == index->step &&
           held->column == index->column;
}

clv_status exec_varying_table(Executor *executor, const Node *index, int64_t length,
                              Table **table) {
    Tape *tape = executor->tape;
    Varying line;
    *table = NULL;
    if (!find_line(index, 0, &line) || !line.counter || !keep_inside(&line, length))
        return CLV_OK;
    /* Equal indices share a table, so that views through them can be seen to be the same. */
    for (size_t k = 0; tape && k < tape->tables.count && !*table; k++)
        *table = holds(tape->tables.items[k], &line, length) ? tape->tables.items[k] : NULL;
    if (*table)
        return CLV_OK;
    if (!(*table = table_of_varying(line, length)))
        return error_status();
    return tape ? list_append(&tape->tables, object_retain(*table)) : CLV_OK;
}
