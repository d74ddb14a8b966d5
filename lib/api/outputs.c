#include "api/outputs.h"

#include "api/check.h"

static clv_status return_each(Call *call, clv_array *(*give)(Call *, Value), size_t count,
                              const Value *values, clv_array **outputs) {
    if (count > 0 && !outputs)
        return values ? check_pointer(outputs, "the place for the results") : error_status();
    size_t made = 0;
    while (values && made < count && (outputs[made] = give(call, values[made])))
        made++;
    if (values && made == count)
        return CLV_OK;
    for (size_t k = 0; k < count; k++) {
        if (k < made)
            handle_release(outputs[k]);
        outputs[k] = NULL;
    }
    return error_status();
}

clv_status call_return_all(Call *call, size_t count, const Value *values, clv_array **outputs) {
    return return_each(call, call_return, count, values, outputs);
}

clv_status call_return_views(Call *call, size_t count, const Value *values, clv_array **outputs) {
    return return_each(call, call_return_view, count, values, outputs);
}

void extras_clear(size_t count, const Extra *extras) {
    for (size_t k = 0; k < count; k++)
        if (extras[k].place)
            *extras[k].place = NULL;
}

clv_array *call_return_with(Call *call, Node *result, size_t count, const Extra *extras) {
    clv_array *first = call_return_node(call, result);
    for (size_t k = 0; first && k < count; k++) {
        if (!extras[k].place || (*extras[k].place = call_return_node(call, extras[k].node)))
            continue;
        for (size_t made = 0; made < k; made++)
            if (extras[made].place)
                handle_release(*extras[made].place);
        extras_clear(k, extras);
        handle_release(first);
        return NULL;
    }
    return first;
}
