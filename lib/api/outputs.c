#include "api/outputs.h"

#include "api/check.h"

clv_status call_return_views(Call *call, size_t count, const Value *values, clv_array **outputs) {
    if (count > 0 && !outputs)
        return values ? check_pointer(outputs, "the place for the results") : error_status();
    size_t made = 0;
    while (values && made < count && (outputs[made] = call_return_view(call, values[made])))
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
