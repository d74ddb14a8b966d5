/* Fourier transforms, as one command for all of a node's axes. */
#include "base/fourier.h"

#include "base/integer.h"
#include "command/algorithms.h"
#include "command/launch.h"
#include "command/routine.h"

/* A group that works across lines holds this much of each row, at most. */
enum { STRIDED_ROW_BYTES = 64 };

/* A line that outgrows local memory takes several launches, with scratch memory between them.
 * VkFFT may round the local memory down to a power of two. */
static int64_t scratch_elements(const Capabilities *capabilities, const FourierPass *pass) {
    int64_t padded = fourier_padded_length(pass->length);
    int64_t row_bytes = pass->inner > 1 ? STRIDED_ROW_BYTES : dtypes[pass->dtype].size;
    int64_t offered = int_min(capabilities->local_bytes, FOURIER_LOCAL_BYTES);
    int64_t usable = int_power_within(offered - FOURIER_RESERVED_BYTES, 1, FOURIER_LOCAL_BYTES);
    return padded <= usable / row_bytes ? 0 : pass->outer * padded * pass->inner;
}

static bool needs_wide_indices(const Capabilities *capabilities, const Node *in, const Node *out,
                               int64_t scratch) {
    int64_t end = int_max(first_element(in), first_element(out)) + shape_count(&out->shape);
    return routine_index_type(capabilities, int_max(end, scratch)) == CLV_I64;
}

clv_status record_fourier(Recorder *recorder, const Node *node, Node *out) {
    const Capabilities *capabilities = recorder->capabilities;
    if (dtype_needs_fp64(node->dtype) && !capabilities->fp64)
        return error_set(CLV_ERR_UNSUPPORTED, "a Fourier transform in complex128 needs fp64, which "
                                              "this device lacks; convert to float32 first");
    Node *in = record_dense(recorder, node->inputs[0]);
    if (!in)
        return error_status();
    Fourier fourier = {.source_offset = in->map->offset.base,
                       .result_offset = out->map->offset.base};
    int64_t scratch = 0;
    for (int axis = node->shape.rank - 1; axis >= 0; axis--) {
        if (!axes_have(node->axes, axis))
            continue;
        Lines lines = lines_along(&node->shape, axis);
        FourierPass *pass = &fourier.passes[fourier.pass_count++];
        *pass = (FourierPass){lines.outer, lines.length, lines.inner, .dtype = (int32_t)node->dtype,
                              .inverse = (int16_t)(node->kind == NODE_IFFT)};
        int64_t needed = scratch_elements(capabilities, pass);
        pass->wide = needs_wide_indices(capabilities, in, out, needed);
        scratch = int_max(scratch, needed);
    }
    Node *room = scratch ? routine_vector(node->dtype, scratch) : NULL;
    if (scratch && !room)
        return error_status();
    Command command = {
        .kind = COMMAND_FOURIER,
        .buffer_count = room ? 3 : 2,
        .buffers = (Storage *[]){in->storage, out->storage, room ? room->storage : NULL},
        .summary = node->kind == NODE_IFFT ? "VkFFT inverse transform" : "VkFFT transform",
        .bytes_moved = 2 * fourier.pass_count * shape_count(&node->shape) * node_item_size(node),
        .parameters = &fourier,
        .parameter_bytes = sizeof fourier};
    return chain_append(&recorder->commands->all, &command);
}
