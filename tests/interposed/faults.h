/* Makes the library's Nth allocation or OpenCL call fail, and counts the blocks that it holds. */
#ifndef CLVIEW_TESTS_FAULTS_H
#define CLVIEW_TESTS_FAULTS_H

#include <stdbool.h>
#include <stdint.h>

typedef enum FaultKind {
    FAULT_ALLOCATION,
    FAULT_OPENCL,
    FAULT_DEVICE_MEMORY, /* only the calls that may allocate on the device, which then run out */
} FaultKind;

/* The next `skipped` calls of that kind succeed, and the one after them fails. */
void faults_arm(FaultKind kind, int64_t skipped);

/* The name of the call that failed, or NULL if there were too few. */
const char *faults_disarm(void);

/* What the device claims to be. GPUs get calls that a CPU does not. */
typedef enum Disguise { DISGUISE_NONE, DISGUISE_CARD, DISGUISE_INTEGRATED } Disguise;

void faults_disguise(Disguise next);

/* Blocks allocated between the two and not freed. */
void faults_track_blocks(void);
int64_t faults_leaked_blocks(void);

/* Programs are built once and handed out again, or each round would take seconds. They belong to
 * one OpenCL context, so call this before releasing that. */
void faults_forget_programs(void);

#endif
