/* The loop nest. Axes that every access walks as one are joined; an axis is split where a
 * reshaped layer wraps, which leaves no division along it; and the axis with the least memory
 * traffic for each step goes innermost. */
#include "plan/passes.h"

#include "base/integer.h"

#include <math.h>

enum { MOST_UNROLLED_ACCESSES = 80, MOST_UNROLLED_INSTRUCTIONS = 320 };

static bool terms_follow(const LoopAxis *axis, const Map *layer) {
    for (int t = 0; t < layer->term_count; t++)
        if (loop_stride(axis, layer, &layer->terms[t].index) != 0)
            return true;
    return false;
}

/* A reshaped layer gives row-major positions in the layer below. A stride of those moves along this
 * axis there. */
typedef struct Landing {
    int axis;
    int64_t steps;  /* along that axis */
    int64_t period; /* the positions in one pass along it */
} Landing;

static bool find_landing(const Map *below, int64_t stride, Landing *landing) {
    int64_t unit = 1;
    for (int axis = below->shape.rank - 1; axis >= 0; axis--) {
        int64_t period = unit * below->shape.dims[axis];
        if (int_abs(stride) < period) {
            *landing = (Landing){axis, stride / unit, period};
            return stride % unit == 0;
        }
        unit = period;
    }
    return false;
}

/* Whether the top layer's result, modulo `period`, stays clear of wrapping for all coordinates. */
static bool never_wraps(const Loops *loops, const Map *map, int64_t period) {
    int64_t low = int_modulo(map->offset.base, period);
    int64_t high = low;
    for (int k = 0; k < loops->count + map->term_count; k++) {
        const Term *term = k < loops->count ? NULL : &map->terms[k - loops->count];
        int64_t stride = term ? term->scale : loop_stride(&loops->axes[k], map, &map->offset);
        int64_t reach = stride % period * ((term ? term->extent : loops->axes[k].length) - 1);
        *(reach < 0 ? &low : &high) += reach;
    }
    return low >= 0 && high < period;
}

static bool find_step(const Loops *loops, int axis, const Map *map, bool exact, int64_t *step) {
    const LoopAxis *loop = &loops->axes[axis];
    if (terms_follow(loop, map))
        return false;
    *step = loop_stride(loop, map, &map->offset);
    const Map *below = map->below;
    if (!below || *step == 0)
        return true;
    Landing landing;
    if (below->below || !find_landing(below, *step, &landing) ||
        (exact && landing.axis > 0 && !never_wraps(loops, map, landing.period)))
        return false;
    LoopAxis landed = {.source = landing.axis, .factor = landing.steps};
    *step = loop_stride(&landed, below, &below->offset);
    return !terms_follow(&landed, below);
}

bool loops_step(const Loops *loops, int axis, const Map *map, int64_t *step) {
    return find_step(loops, axis, map, true, step);
}

int64_t loops_usual_step(const Loops *loops, int axis, const Map *map) {
    int64_t step;
    return find_step(loops, axis, map, false, &step) ? step : 0;
}

/* Whether the two axes can be one loop: every access goes on evenly from the end of `inner`. */
static bool continues_into(const Plan *plan, const LoopAxis *outer, const LoopAxis *inner) {
    if (outer->reduced != inner->reduced)
        return false;
    for (int k = 0; k < plan->access_count; k++) {
        const Map *map = plan->accesses[k].map;
        for (int t = -1; t < map->term_count; t++) {
            const Affine *part = t < 0 ? &map->offset : &map->terms[t].index;
            if (loop_stride(outer, map, part) != loop_stride(inner, map, part) * inner->length)
                return false;
        }
    }
    return true;
}

static LoopAxis take_axis(Loops *loops, int axis) {
    LoopAxis taken = loops->axes[axis];
    loops->count--;
    for (int k = axis; k < loops->count; k++)
        loops->axes[k] = loops->axes[k + 1];
    return taken;
}

static void move_innermost(Loops *loops, int axis) {
    LoopAxis taken = take_axis(loops, axis);
    loops->axes[loops->count++] = taken;
}

static bool join_a_pair(Plan *plan) {
    Loops *loops = &plan->loops;
    for (int outer = 0; outer < loops->count; outer++)
        for (int inner = 0; inner < loops->count; inner++)
            if (inner != outer && continues_into(plan, &loops->axes[outer], &loops->axes[inner])) {
                loops->axes[inner].length *= loops->axes[outer].length;
                take_axis(loops, outer);
                return true;
            }
    return false;
}

static void split_at_wraps(Loops *loops, const Map *map) {
    for (int axis = 0; axis < loops->count && loops->count < MAX_AXES; axis++) {
        LoopAxis *loop = &loops->axes[axis];
        int64_t stride = loop_stride(loop, map, &map->offset);
        Landing landing;
        if (stride == 0 || !find_landing(map->below, stride, &landing) ||
            landing.period % stride != 0)
            continue;
        int64_t run = landing.period / int_abs(stride);
        if (run < 2 || run >= loop->length || loop->length % run != 0)
            continue;
        loops->axes[loops->count++] =
            (LoopAxis){loop->length / run, loop->factor * run, loop->source, loop->reduced};
        loop->length = run;
    }
}

/* The bytes between an access's elements along an axis, or `unknown`. */
static int64_t distance(const Plan *plan, int axis, const Access *access, int64_t unknown) {
    int64_t step;
    if (!access->storage || (access->written && plan->work->action == ACTION_REDUCE))
        return 0;
    return loops_step(&plan->loops, axis, access->map, &step) ? int_abs(step) : unknown;
}

/* The memory that one step along an axis brings in, counting at most `most` for each access. */
static double traffic(const Plan *plan, int axis, int64_t most) {
    double bytes = 0;
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        int64_t reach = int_min(distance(plan, axis, access, int_min(most, 1 << 20)), most);
        /* A strided read can go through a tile, and a strided write can't. */
        bytes += (double)reach * (access->written ? 4 : 1);
    }
    return bytes;
}

static void sort_by_traffic(Plan *plan) {
    Loops unsorted = plan->loops;
    int64_t bytes[MAX_AXES] = {0};
    int order[MAX_AXES];
    for (int axis = 0; axis < unsorted.count; axis++)
        bytes[axis] = (int64_t)fmin(traffic(plan, axis, INT64_MAX), 0x1p62);
    order_by_stride(unsorted.count, bytes, order);
    for (int axis = 0; axis < unsorted.count; axis++)
        plan->loops.axes[axis] = unsorted.axes[order[axis]];
}

/* The cheapest axis to step along among those of at least `length`, or -1. */
static int cheapest_axis(const Plan *plan, int64_t length) {
    int best = -1;
    double least = 0;
    for (int axis = 0; axis < plan->loops.count; axis++) {
        double bytes = traffic(plan, axis, CACHE_LINE);
        if (plan->loops.axes[axis].length >= length && (best < 0 || bytes <= least)) {
            best = axis;
            least = bytes;
        }
    }
    return best;
}

/* On a GPU a group spreads over several short rows, unless they all feed one result. */
static bool wants_longer_columns(const Plan *plan) {
    const LoopAxis *column = loops_column(&plan->loops);
    if (column->length >= SHORT_AXIS || !plan_is_large(plan))
        return false;
    if (plan_is_for_cpu(plan))
        return true;
    int longer = cheapest_axis(plan, SHORT_AXIS);
    return plan->work->action == ACTION_REDUCE && column->reduced && longer >= 0 &&
           plan->loops.axes[longer].reduced;
}

/* Puts next to the columns the axis along which a transposed operand is contiguous. */
static void block_transposed_operand(Plan *plan) {
    Loops *loops = &plan->loops;
    int column = loops->count - 1;
    for (int k = 0; k < plan->access_count; k++) {
        const Access *access = &plan->accesses[k];
        int size = dtypes[access->dtype].size;
        if (distance(plan, column, access, 0) <= size)
            continue;
        for (int axis = 0; axis < column; axis++) {
            int64_t across = distance(plan, axis, access, 0);
            if (across == 0 || across >= int_min(distance(plan, column, access, 0), CACHE_LINE))
                continue;
            move_innermost(loops, axis);
            move_innermost(loops, column - 1);
            loops->blocked = true;
            return;
        }
    }
}

/* Offers the columns to plan_unroll, if the kernel would stay of a fair size. */
static void offer_to_unroll(Plan *plan) {
    const LoopAxis *loop = loops_column(&plan->loops);
    if (plan_is_for_cpu(plan) && plan->work->action == ACTION_STORE && loop->factor == 1 &&
        loop->length == plan->work->shape->dims[loop->source] &&
        loop->length * (int64_t)plan->work->count <= MAX_OUTPUTS &&
        loop->length * plan->access_count <= MOST_UNROLLED_ACCESSES &&
        loop->length * plan->kernel.code->count <= MOST_UNROLLED_INSTRUCTIONS)
        plan->loops.short_axis = loop->source;
}

/* Folds reduce the columns, so the best order of loops must have just the reduced axis there. */
static bool suits_folds(const Plan *plan) {
    const Loops *loops = &plan->loops;
    for (int axis = 0; axis < loops->count; axis++)
        if (loops->axes[axis].reduced != (axis == loops->count - 1))
            return false;
    return loops->count == 1 || !wants_longer_columns(plan);
}

static bool moves_along(const Plan *plan, int axis, const Access *access) {
    return distance(plan, axis, access, 1) != 0;
}

/* Whether each operand is steady along that axis or along all that are reduced, as in a sum over
 * all pairs. A vector along it can then stay in registers while the others are read one by one. */
static bool pairs_with_depth(const Plan *plan, int axis) {
    const Loops *loops = &plan->loops;
    for (int k = 0; k < plan->access_count; k++)
        for (int other = 0; other < loops->count; other++)
            if (loops->axes[other].reduced && moves_along(plan, other, &plan->accesses[k]) &&
                moves_along(plan, axis, &plan->accesses[k]))
                return false;
    return !loops->axes[axis].reduced && loops->axes[axis].length >= SHORT_AXIS;
}

/* Makes such an axis the columns, if there is one. */
static bool run_down_the_depth(Plan *plan) {
    if (!plan_is_for_cpu(plan) || plan->work->action != ACTION_REDUCE || !plan_is_large(plan))
        return false;
    int axis = plan->loops.count - 1;
    while (axis >= 0 && !pairs_with_depth(plan, axis))
        axis--;
    if (axis >= 0)
        move_innermost(&plan->loops, axis);
    return axis >= 0;
}

/* A few columns would leave most of a GPU's group idle, so its items go along the segments. */
static void order_for_segments(Plan *plan) {
    Loops *loops = &plan->loops;
    if (plan_is_for_cpu(plan) || loops_column(loops)->length >= SHORT_AXIS)
        return;
    for (int axis = 0; axis < loops->count; axis++)
        if (loops->axes[axis].reduced)
            move_innermost(loops, axis);
}

static void order_loops(Plan *plan) {
    Loops *loops = &plan->loops;
    if (plan->work->segments) {
        order_for_segments(plan);
    } else if (run_down_the_depth(plan)) {
        plan->kernel.code->runs_down = true;
    } else if (wants_longer_columns(plan) && cheapest_axis(plan, SHORT_AXIS) >= 0) {
        offer_to_unroll(plan);
        move_innermost(loops, cheapest_axis(plan, SHORT_AXIS));
        loops->blocked = true;
    } else if (plan->work->action == ACTION_STORE) {
        block_transposed_operand(plan);
    }
    /* A loop of its own spares each row the divisions that find the outer coordinates. */
    plan->kernel.code->deep = plan_is_for_cpu(plan) && plan->work->action != ACTION_REDUCE &&
                              loops->count > 2 && !loops->blocked;
}

void choose_loops(Plan *plan) {
    const Work *work = plan->work;
    Loops *loops = &plan->loops;
    loops->count = 0;
    loops->blocked = false;
    /* An axis that is cut into segments stays one loop, whatever its length. */
    for (int axis = 0; axis < work->shape->rank; axis++)
        if (work->shape->dims[axis] > 1 || (work->segments && axes_have(work->axes, axis)))
            loops->axes[loops->count++] =
                (LoopAxis){work->shape->dims[axis], 1, axis, axes_have(work->axes, axis)};
    if (loops->count == 0)
        loops->axes[loops->count++] = (LoopAxis){1, 1, MAX_AXES, work->action == ACTION_REDUCE};
    while (loops->count > 1 && join_a_pair(plan))
        continue;
    for (int k = 0; k < plan->access_count; k++)
        if (plan->accesses[k].map->below && !work->segments)
            split_at_wraps(loops, plan->accesses[k].map);
    if (loops->count > 1) {
        sort_by_traffic(plan);
        move_innermost(loops, cheapest_axis(plan, 1));
    }
    if (plan->kernel.code->fold_passes)
        plan->too_big = !suits_folds(plan);
    else if (loops->count > 1)
        order_loops(plan);
    plan->kernel.code->reduces_columns =
        work->action == ACTION_REDUCE && loops_column(loops)->reduced;
}
