#include "device/pinned.h"

#include "base/integer.h"
#include "device/state.h"

#include <string.h>

enum { HALVES = 2, PINNED_BYTES = HALVES * PINNED_PIECE_BYTES };

/* OpenCL has no call that pins memory, but drivers do pin a buffer that they put on the host. */
static cl_int pin(Device *device) {
    cl_int code = CL_SUCCESS;
    cl_mem buffer = clCreateBuffer(device->context, CL_MEM_READ_WRITE | CL_MEM_ALLOC_HOST_PTR,
                                   PINNED_BYTES, NULL, &code);
    if (code != CL_SUCCESS)
        return code;
    char *host =
        clEnqueueMapBuffer(device->queue.handle, buffer, CL_TRUE, CL_MAP_READ | CL_MAP_WRITE, 0,
                           PINNED_BYTES, 0, NULL, NULL, &code);
    if (code == CL_SUCCESS)
        device->pinned = (Pinned){buffer, host};
    else
        clReleaseMemObject(buffer);
    return code;
}

clv_status pinned_prepare(Device *device, bool *ready) {
    const Properties *properties = &device->properties;
    if (!device->pinned.host && properties->dedicated_memory && !properties->host_cpu &&
        properties->info.buffer_bytes >= PINNED_BYTES) {
        cl_int code = pin(device);
        if (!runtime_lacks_memory(code) && code != CL_MAP_FAILURE)
            TRY(runtime_acquired("pinning host memory", code));
    }
    *ready = device->pinned.host != NULL;
    return CLV_OK;
}

/* A part of a transfer, in its half of the pinned buffer. */
typedef struct Piece {
    char *half;
    int64_t start;
    size_t bytes;
    cl_event event; /* NULL unless it is under way */
} Piece;

static clv_status start_piece(Device *device, const Transfer *transfer, Piece *piece) {
    cl_command_queue queue = device->queue.handle;
    size_t offset = (size_t)(transfer->offset + piece->start);
    if (transfer->from_host)
        memcpy(piece->half, transfer->from_host + piece->start, piece->bytes);
    cl_event event = NULL;
    cl_int code = CL_SUCCESS;
    for (int attempt = 0; memory_should_try(device, attempt, code); attempt++)
        code = transfer->from_host
                   ? clEnqueueWriteBuffer(queue, transfer->buffer, CL_FALSE, offset, piece->bytes,
                                          piece->half, 0, NULL, &event)
                   : clEnqueueReadBuffer(queue, transfer->buffer, CL_FALSE, offset, piece->bytes,
                                         piece->half, 0, NULL, &event);
    TRY(runtime_acquired(transfer->from_host ? "clEnqueueWriteBuffer" : "clEnqueueReadBuffer",
                         code));
    piece->event = event;
    return runtime_check("clFlush", clFlush(queue));
}

static clv_status finish_piece(const Transfer *transfer, Piece *piece) {
    if (!piece->event)
        return CLV_OK;
    TRY(runtime_check("work in the queue", clWaitForEvents(1, &piece->event)));
    release_event(piece->event);
    piece->event = NULL;
    if (transfer->to_host)
        memcpy(transfer->to_host + piece->start, piece->half, piece->bytes);
    return CLV_OK;
}

static clv_status move_pieces(Device *device, const Transfer *transfer, Piece pieces[HALVES]) {
    int64_t count = int_divide_up(transfer->bytes, PINNED_PIECE_BYTES);
    for (int64_t k = 0; k < count + HALVES; k++) {
        Piece *piece = &pieces[k % HALVES];
        TRY(finish_piece(transfer, piece));
        if (k >= count)
            continue;
        piece->half = device->pinned.host + k % HALVES * PINNED_PIECE_BYTES;
        piece->start = k * PINNED_PIECE_BYTES;
        piece->bytes = (size_t)int_min(transfer->bytes - piece->start, PINNED_PIECE_BYTES);
        TRY(start_piece(device, transfer, piece));
    }
    return CLV_OK;
}

clv_status pinned_transfer(Device *device, const Transfer *transfer) {
    Piece pieces[HALVES] = {{0}};
    clv_status status = move_pieces(device, transfer, pieces);
    if (status == CLV_OK)
        return CLV_OK;
    /* A piece that is still under way would spoil the next transfer. */
    queue_settle(&device->queue);
    for (int k = 0; k < HALVES; k++)
        release_event(pieces[k].event);
    return status;
}

void pinned_release(Device *device) {
    const Pinned *pinned = &device->pinned;
    if (pinned->host && process_runtime_is_whole())
        clEnqueueUnmapMemObject(device->queue.handle, pinned->buffer, pinned->host, 0, NULL, NULL);
    release_buffer(pinned->buffer);
}
