/* The parts of an open device, for the files of lib/device alone. */
#ifndef CLVIEW_DEVICE_STATE_H
#define CLVIEW_DEVICE_STATE_H

#include "device/log.h"
#include "device/memory.h"
#include "device/pinned.h"
#include "device/program.h"
#include "device/properties.h"
#include "device/queue.h"
#include "device/shares.h"
#include "device/tuning.h"

struct Device {
    Properties properties;
    Tuning tuning;
    cl_context context;
    Queue queue;
    Memory memory;
    Pinned pinned;
    Cache *programs;      /* retained; NULL until the first is built */
    Cache *fourier_plans; /* the same */
    BinaryCache binaries;
    Log log;
    cl_mem loop_flag; /* see loop_guard.h; NULL on most devices */
    Shares shares;
    bool used_blas;
    Counters counters;
};

#endif
