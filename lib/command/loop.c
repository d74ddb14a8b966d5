#include "command/loop.h"

static void repeat_finish(void *self) {
    Repeat *repeat = self;
    object_release(repeat->body);
    object_release(repeat->counter);
    object_release(repeat->record);
    for (size_t k = 0; k < repeat->swap_count; k++) {
        object_release(repeat->swaps[k].a);
        object_release(repeat->swaps[k].b);
    }
}

Repeat *repeat_new(Commands *body, Counter *counter, size_t swap_count, const Swap *swaps) {
    Repeat *repeat = object_new(sizeof *repeat + swap_count * sizeof *swaps, repeat_finish);
    if (!repeat)
        return NULL;
    repeat->body = object_retain(body);
    repeat->counter = object_retain(counter);
    repeat->swap_count = swap_count;
    for (size_t k = 0; k < swap_count; k++)
        repeat->swaps[k] = (Swap){object_retain(swaps[k].a), object_retain(swaps[k].b)};
    return repeat;
}
