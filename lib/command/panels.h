/* What the factorings share. Private to lib/command.
 *
 * A stack is a stored node of three axes, with whole strides. A small matrix is factored by one
 * launch of cl_kernels/factors.cl. A large one is cut into panels, which are runs of a few columns:
 * that kernel factors each, and tiled products bring the other columns up to date. */
#ifndef CLVIEW_COMMAND_PANELS_H
#define CLVIEW_COMMAND_PANELS_H

#include "command/commands.h"

enum { PANEL_WIDTH = 16, TINY_ORDER = 6 };

/* What a launch does besides factoring, in this order. cl_kernels/factors.cl has the same bits. */
typedef enum PanelStep {
    STEP_LOAD = 1,       /* the factors start as the source */
    STEP_COPY = 2,       /* the result starts as the sides, */
    STEP_IDENTITY = 4,   /* or as the identity */
    STEP_SWAP = 8,       /* its rows are swapped as the panel's were */
    STEP_FORWARD = 16,   /* it is divided by the panel's lower triangle, */
    STEP_UNIT = 32,      /* whose diagonal is taken as ones */
    STEP_BACKWARD = 64,  /* it is divided by the upper triangle */
    STEP_INSPECT = 128,  /* a zero on the diagonal is an error */
    STEP_DET = 256,      /* the result is the determinant, */
    STEP_SLOGDET = 512,  /* or its sign and logarithm, */
    STEP_Q_AND_R = 1024, /* or as NODE_QR has it: with Q if it starts as the identity */
} PanelStep;

typedef enum PanelKernel {
    PANEL_LU,
    PANEL_TINY_LU, /* built for one order; takes all steps at once, and stores no factors */
    PANEL_CHOLESKY,
    PANEL_QR,
    PANEL_SUBSTITUTE, /* takes the steps alone, with an item for each column of the result */
} PanelKernel;

/* Rows or columns from `start` up to `stop`. */
typedef struct Span {
    int64_t start, stop;
} Span;

typedef struct Panel {
    PanelKernel kernel;
    unsigned steps;
    const Node *node; /* that is being computed; its first input has the matrices' shape */
    Span span;
    /* Stacks. If one that the steps use is NULL, making it has failed, and so does the launch. */
    Node *source, *factors, *sides, *result;
} Panel;

clv_status record_panel(Recorder *recorder, Panel panel);

/* The matrices of a node in memory, as a stack: a copy only if need be. */
Node *stack_of(Recorder *recorder, Node *matrices);

/* Whether matrices of this size are worth cutting into panels. */
bool is_blocked(const Recorder *recorder, clv_dtype dtype, int64_t rows, int64_t columns);

/* A new stack for the work on `like`, with as many rows and `columns` columns. */
Node *stack_to_work_in(const Recorder *recorder, const Node *like, int64_t columns, bool blocked);

Node *stack_block(Node *stack, Span rows, Span columns);

/* Where a span of several panels is cut in two. */
int64_t span_middle(Span span);

typedef enum Adjoint { ADJOINT_NEITHER, ADJOINT_LEFT, ADJOINT_RIGHT } Adjoint;

/* target += sign * (left @ right) in place, where one of the two may be conjugated and transposed
 * first. The target has contiguous columns, and shares no element with them. */
clv_status update_by_product(Recorder *recorder, Node *target, int sign, Node *left, Node *right,
                             Adjoint adjoint);

#endif
