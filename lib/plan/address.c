/* Index arithmetic: one generator for sources, destinations and tables.
 *
 * Where a map is affine along the columns it is evaluated once for each row, and the innermost
 * loop only steps. Otherwise it is evaluated for each lane. Zero and unit strides shape the code;
 * all other numbers are words. */
#include "plan/passes.h"

#include "base/integer.h"

/* Leaves room for a loop counter to pass its end by a tile. */
#define NARROW_LIMIT (((int64_t)1 << 31) - (1 << 21))

enum { MAX_KNOWN_TERMS = 32 };

/* The coordinates that a layer is evaluated at. */
typedef struct Point {
    Loops loops;
    int coordinates[MAX_AXES];
} Point;

/* A table that has been read at the work's own coordinates. */
typedef struct KnownTerm {
    const Map *layer;
    const Term *term;
    int value;
} KnownTerm;

/* The instruction `product` holds `index` times `scale`. */
typedef struct KnownProduct {
    int index, product;
    int64_t scale;
} KnownProduct;

typedef struct Addressing {
    Plan *plan;
    Point point; /* the loop's coordinates, with the column at 0 */
    int column;  /* the column of each lane, once something needs it */
    int known_count;
    KnownTerm known[MAX_KNOWN_TERMS];
    int product_count;
    KnownProduct products[MAX_KNOWN_TERMS];
} Addressing;

static Level level_of(const Plan *plan, int instruction) {
    return (Level)plan->kernel.code->instructions[instruction].level;
}

static int coordinate(Plan *plan, Level level) {
    return plan_append(plan, &(Instruction){.kind = INDEX_COORDINATE, .level = (uint8_t)level});
}

static int combine(Plan *plan, InstructionKind kind, int a, int b) {
    return plan_append(
        plan, &(Instruction){.kind = (uint8_t)kind,
                             .level = (uint8_t)int_max(level_of(plan, a), level_of(plan, b)),
                             .operands = {(uint16_t)a, (uint16_t)b}});
}

static int add_scaled(Plan *plan, int sum, int index, int64_t scale) {
    if (index == 0 || scale == 0)
        return sum;
    int scaled = scale == 1 ? index : combine(plan, INDEX_MULTIPLY, index, plan_index(plan, scale));
    return combine(plan, INDEX_ADD, sum, scaled);
}

/* n / divisor = (high half of n * multiplier, plus n) >> shift, for any n that is not negative. */
static int divide(Plan *plan, int index, int64_t divisor) {
    __extension__ typedef unsigned __int128 Product;
    int shift = int_log2_up(divisor);
    Product excess = ((Product)1 << shift) - (uint64_t)divisor;
    Product multiplier = (excess << (plan->kernel.code->wide ? 64 : 32)) / (uint64_t)divisor + 1;
    Instruction quotient = {.kind = INDEX_DIVIDE, .level = (uint8_t)level_of(plan, index)};
    quotient.operands[0] = (uint16_t)index;
    quotient.operands[1] = (uint16_t)plan_index(plan, (int64_t)(uint64_t)multiplier);
    quotient.operands[2] = (uint16_t)plan_index(plan, shift);
    return plan_append(plan, &quotient);
}

/* Sets the coordinates of the chosen axes from their row-major `position`. */
static void unravel(Plan *plan, Point *point, AxisSet chosen, int position) {
    for (int axis = point->loops.count - 1; axis >= 0; axis--) {
        if (!axes_have(chosen, axis))
            continue;
        chosen &= ~(1U << axis);
        if (!chosen) {
            point->coordinates[axis] = position;
            return;
        }
        int64_t length = point->loops.axes[axis].length;
        int quotient = divide(plan, position, length);
        int whole = combine(plan, INDEX_MULTIPLY, quotient, plan_index(plan, length));
        point->coordinates[axis] = combine(plan, INDEX_SUBTRACT, position, whole);
        position = quotient;
    }
}

/* Adds the outer loops' parts first, so that each partial sum is hoisted as far as it can go. */
static int evaluate_affine(Plan *plan, const Point *point, const Map *layer, const Affine *affine,
                           int64_t unit) {
    int sum = plan_index(plan, affine->base / unit);
    for (int level = LEVEL_ROW; level <= LEVEL_COLUMN; level++)
        for (int axis = 0; axis < point->loops.count; axis++) {
            int at = point->coordinates[axis];
            if (at && int_max(level_of(plan, at), LEVEL_ROW) == level)
                sum = add_scaled(plan, sum, at,
                                 loop_stride(&point->loops.axes[axis], layer, affine) / unit);
        }
    return sum;
}

uint8_t buffer_for(Plan *plan, Storage *storage) {
    Kernel *kernel = &plan->kernel;
    for (uint8_t k = 0; k < kernel->code->buffer_count; k++)
        if (kernel->buffers[k] == storage)
            return k;
    if (kernel->code->buffer_count == MAX_BUFFERS) {
        plan->too_big = true;
        return 0;
    }
    kernel->buffers[kernel->code->buffer_count] = storage;
    return kernel->code->buffer_count++;
}

/* The address that starts at the instruction `base`, and moves by `step` for each column. */
static Address stepping(Plan *plan, int base, int64_t step, bool packed) {
    Address address = {.packed = packed, .base = (uint16_t)base};
    if (step == 0) {
        address.pattern = PATTERN_SAME;
    } else if (!packed && int_abs(step) == 1) {
        address.pattern = step == 1 ? PATTERN_UNIT : PATTERN_REVERSE;
    } else {
        address.pattern = PATTERN_STRIDED;
        address.step = (uint16_t)plan_index(plan, step);
    }
    return address;
}

static Level address_level(const Plan *plan, Address address) {
    return address.pattern == PATTERN_SAME ? level_of(plan, address.base) : LEVEL_COLUMN;
}

static int load_table(Plan *plan, const Table *table, Address address) {
    if (table->varying.counter) {
        clv_dtype dtype = plan->kernel.code->wide ? CLV_I64 : CLV_I32;
        uint32_t word = plan_varying_words(plan, dtype, &table->varying);
        return plan_append(plan, &(Instruction){.kind = INDEX_WORD, .word = word});
    }
    address.buffer = buffer_for(plan, table->values);
    return plan_append(plan, &(Instruction){.kind = INDEX_LOAD,
                                            .level = (uint8_t)address_level(plan, address),
                                            .dtype = (uint8_t)table->dtype,
                                            .address = address});
}

static bool reads_alike(const Loops *loops, const KnownTerm *known, const Map *layer,
                        const Term *term) {
    for (int axis = 0; axis < loops->count; axis++)
        if (loop_stride(&loops->axes[axis], layer, &term->index) !=
            loop_stride(&loops->axes[axis], known->layer, &known->term->index))
            return false;
    return term->table == known->term->table && term->index.base == known->term->index.base;
}

/* A table of the top layer is read like any array, and once for all the accesses that use it. */
static int load_top_table(Addressing *addressing, const Map *layer, const Term *term) {
    Plan *plan = addressing->plan;
    for (int k = 0; k < addressing->known_count; k++)
        if (reads_alike(&plan->loops, &addressing->known[k], layer, term))
            return addressing->known[k].value;
    int base = evaluate_affine(plan, &addressing->point, layer, &term->index, 1);
    int64_t step = loop_stride(loops_column(&plan->loops), layer, &term->index);
    int value = load_table(plan, term->table, stepping(plan, base, step, false));
    if (addressing->known_count < MAX_KNOWN_TERMS)
        addressing->known[addressing->known_count++] = (KnownTerm){layer, term, value};
    return value;
}

static int evaluate_term(Plan *plan, const Point *point, const Map *layer, const Term *term) {
    int index = evaluate_affine(plan, point, layer, &term->index, 1);
    if (term->kind != TERM_TABLE)
        return combine(plan, term->kind == TERM_WRAP ? INDEX_MODULO : INDEX_CLAMP, index,
                       plan_index(plan, term->extent));
    Pattern pattern = level_of(plan, index) == LEVEL_COLUMN ? PATTERN_INDEXED : PATTERN_SAME;
    return load_table(plan, term->table,
                      (Address){.pattern = (uint8_t)pattern, .base = (uint16_t)index});
}

/* The map's result in `unit`s: for each lane, or else at column 0. */
static int evaluate_map(Addressing *addressing, const Map *map, int64_t unit, bool each_lane) {
    Plan *plan = addressing->plan;
    if (!each_lane && map_is_affine(map))
        return evaluate_affine(plan, &addressing->point, map, &map->offset, unit);
    Point point = addressing->point;
    if (each_lane) {
        if (!addressing->column)
            addressing->column = coordinate(plan, LEVEL_COLUMN);
        point.coordinates[point.loops.count - 1] = addressing->column;
    }
    for (const Map *layer = map;; layer = layer->below) {
        int64_t layer_unit = layer->below ? 1 : unit;
        int result = evaluate_affine(plan, &point, layer, &layer->offset, layer_unit);
        for (int t = 0; t < layer->term_count; t++) {
            const Term *term = &layer->terms[t];
            int value = layer == map && term->kind == TERM_TABLE
                            ? load_top_table(addressing, layer, term)
                            : evaluate_term(plan, &point, layer, term);
            result = add_scaled(plan, result, value, term->scale / layer_unit);
        }
        if (!layer->below)
            return result;
        const Shape *shape = &layer->below->shape;
        point.loops.count = shape->rank;
        for (int axis = 0; axis < shape->rank; axis++)
            point.loops.axes[axis] = (LoopAxis){shape->dims[axis], 1, axis, false};
        unravel(plan, &point, (1U << shape->rank) - 1, result);
    }
}

/* Taking offsets out of a vector is slow, so the fields of a gathered record share one vector. */
static int scaled_once(Addressing *addressing, int index, int64_t scale) {
    for (int k = 0; k < addressing->product_count; k++)
        if (addressing->products[k].index == index && addressing->products[k].scale == scale)
            return addressing->products[k].product;
    Plan *plan = addressing->plan;
    int product =
        scale == 1 ? index : combine(plan, INDEX_MULTIPLY, index, plan_index(plan, scale));
    if (addressing->product_count < MAX_KNOWN_TERMS)
        addressing->products[addressing->product_count++] = (KnownProduct){index, product, scale};
    return product;
}

/* Whether the map moves along the columns only by way of one table. */
static bool is_plain_gather(const Loops *loops, const Map *map) {
    return !map->below && map->term_count == 1 && map->terms->kind == TERM_TABLE &&
           loop_stride(loops_column(loops), map, &map->offset) == 0;
}

static Address gathering(Addressing *addressing, const Map *map, int64_t unit, bool packed) {
    int indices = load_top_table(addressing, map, map->terms);
    int start = evaluate_affine(addressing->plan, &addressing->point, map, &map->offset, unit);
    return (Address){.pattern = PATTERN_INDEXED,
                     .packed = packed,
                     .base = (uint16_t)scaled_once(addressing, indices, map->terms->scale / unit),
                     .step = (uint16_t)start};
}

static bool has_tables(const Map *map) {
    for (; map; map = map->below)
        for (int t = 0; t < map->term_count; t++)
            if (map->terms[t].table)
                return true;
    return false;
}

static bool is_packed(const Access *access) {
    int size = dtypes[access->dtype].size;
    return access->storage &&
           (access->storage->alignment < size || !map_is_aligned(access->map, size));
}

static int64_t unit_of(const Access *access) {
    return !access->storage || is_packed(access) ? 1 : dtypes[access->dtype].size;
}

static Address address_of(Addressing *addressing, const Access *access) {
    Plan *plan = addressing->plan;
    const Loops *loops = &plan->loops;
    const Map *map = access->map;
    bool packed = is_packed(access);
    int64_t unit = unit_of(access);
    int64_t step;
    bool steps = loops_step(loops, loops->count - 1, map, &step);
    if (!steps && access->storage && !access->written && is_plain_gather(loops, map))
        return gathering(addressing, map, unit, packed);
    if (!steps)
        return (Address){.pattern = has_tables(map) ? PATTERN_INDEXED : PATTERN_RUNS,
                         .packed = packed,
                         .base = (uint16_t)evaluate_map(addressing, map, unit, true)};
    /* A single element shares the kernel of a dense array. */
    if (loops_column(loops)->length == 1 && map->shape.rank == plan->work->shape->rank &&
        !(access->written && plan->work->action == ACTION_REDUCE))
        step = unit;
    return stepping(plan, evaluate_map(addressing, map, unit, false), step / unit, packed);
}

static bool needs_wide_indices(const Plan *plan) {
    int64_t most = shape_count(plan->work->shape);
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        const Map *map = access->map;
        most = int_max(most, int_max(map->high, -map->low) / unit_of(access));
        for (; map; map = map->below) {
            most = int_max(most, shape_count(&map->shape));
            for (int t = 0; t < map->term_count; t++) {
                const Term *term = &map->terms[t];
                /* The offset may start from a value that the table never holds. */
                most = int_max(most, int_max(2 * term->extent, int_abs(term->index.base)));
                most = int_max(most, term->table ? term->table->count : 0);
                most = int_max(most, int_abs(term->scale) * term->extent /
                                         (map->below ? 1 : unit_of(access)));
            }
        }
    }
    return plan->capabilities->wide_indices || most >= NARROW_LIMIT ||
           plan->work->bins * plan->work->groups >= NARROW_LIMIT;
}

static void set_levels_of_values(KernelCode *code) {
    for (int k = 0; k < code->count; k++) {
        Instruction *value = &code->instructions[k];
        bool is_derived = value->kind == VALUE_APPLY || value->kind == VALUE_RESULT;
        for (int n = 0; is_derived && n < MAX_OPERANDS && value->operands[n]; n++)
            value->level =
                (uint8_t)int_max(value->level, code->instructions[value->operands[n]].level);
    }
}

void choose_index_width(Plan *plan) {
    plan->kernel.code->wide = needs_wide_indices(plan);
}

void build_addresses_of_phase(Plan *plan, int phase) {
    KernelCode *code = plan->kernel.code;
    Addressing addressing;
    addressing.plan = plan;
    addressing.column = addressing.known_count = addressing.product_count = 0;
    addressing.point.loops = plan->loops;
    addressing.point.coordinates[plan->loops.count - 1] = 0;
    AxisSet rows = 0;
    AxisSet depth = 0;
    for (int axis = 0; axis < plan->loops.count - 1; axis++)
        *(plan_axis_is_depth(plan, axis) ? &depth : &rows) |= 1U << axis;
    if (rows)
        unravel(plan, &addressing.point, rows, coordinate(plan, LEVEL_ROW));
    if (depth)
        unravel(plan, &addressing.point, depth, coordinate(plan, LEVEL_DEPTH));

    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        if (access->phase != phase)
            continue;
        Address address = address_of(&addressing, access);
        if (access->storage)
            address.buffer = buffer_for(plan, access->storage);
        Instruction *instruction = &code->instructions[access->instruction];
        instruction->address = address;
        if (!access->written)
            instruction->level = (uint8_t)address_level(plan, address);
    }
    set_levels_of_values(code);
}

void build_addresses(Plan *plan) {
    build_addresses_of_phase(plan, 0);
}
