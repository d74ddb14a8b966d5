#include "group/group.h"

#include <inttypes.h>

static void print_sources(const char *verb, size_t count, const Assignment *pairs,
                          const Order *order, FILE *stream) {
    for (size_t k = 0; k < count; k++) {
        size_t place = order_place(order, pairs[k].source);
        fputs(k ? "" : verb, stream);
        if (place < order->count)
            fprintf(stream, " n%zu", place);
        else
            fputs(" zeros", stream);
    }
}

void groups_print(const Groups *groups, const Order *order, FILE *stream) {
    for (size_t k = 0; k < groups->count; k++) {
        const Group *group = groups->items[k];
        fprintf(stream, "  g%zu over %s", k, shape_text(&group->shape).text);
        if (group->unrolled)
            fprintf(stream, " in %" PRId64 " slices", group_slice_count(group));
        if (group->product)
            fprintf(stream, "; multiplies n%zu", order_place(order, group->product));
        print_sources("; reduces", group->total_count, group->totals, order, stream);
        print_sources(group->kind == GROUP_ADDITION ? "; adds" : "; writes", group->pair_count,
                      group->pairs, order, stream);
        for (const Stored *stored = group->stored; stored; stored = stored->next)
            fprintf(stream, "%s n%zu", stored == group->stored ? "; stores" : "",
                    order_place(order, stored->node));
        fputs("\n", stream);
    }
}
