/* The table of node kinds.
 *
 * Each stage expands the columns that it needs, so a new kind does not compile until it has them
 * all:
 *
 *     name      as explanations print it
 *     role      how it joins a kernel, or goes to memory
 *     routine   for ROLE_ROUTINE and ROLE_SEGMENTS, the function of lib/command that lists its
 *               commands
 *     reverse   the function of lib/grad that passes a cotangent on to its inputs */
#ifndef CLVIEW_GRAPH_KINDS_H
#define CLVIEW_GRAPH_KINDS_H

typedef enum Role {
    ROLE_LEAF,     /* has no inputs */
    ROLE_FUSED,    /* computed within the kernel of whatever reads it */
    ROLE_TOTAL,    /* a reduction: it goes to memory, and its input fuses into its kernel */
    ROLE_PRODUCT,  /* a matrix product: its inputs fuse into its kernel, as its reader may */
    ROLE_WRITTEN,  /* its inputs are assigned to parts of its memory */
    ROLE_ADDED,    /* its inputs are added to parts of its memory */
    ROLE_ROUTINE,  /* computed by fixed kernels or a library, from inputs in memory */
    ROLE_SEGMENTS, /* like a routine, but its first input is computed within its kernel */
    ROLE_WHOLE,    /* has no elements of its own, and has its input put in memory */
} Role;

/* clang-format off */
#define NODE_KINDS(X)                                                                              \
    /* Elements of `storage` at the byte offsets `map`, as they are now. Never an input. */        \
    X(NODE_STORED, "stored", ROLE_LEAF, NULL, refuse_kind)                                         \
    /* The same elements as they were when the node was built. */                                  \
    X(NODE_LOAD, "load", ROLE_LEAF, NULL, refuse_kind)                                             \
    /* `value`, of rank 0. */                                                                      \
    X(NODE_CONSTANT, "constant", ROLE_LEAF, NULL, refuse_kind)                                     \
    /* `varying`, of rank 0. */                                                                    \
    X(NODE_VARYING, "varying", ROLE_LEAF, NULL, refuse_kind)                                       \
    /* The result of `map`, as an int32 or int64. */                                               \
    X(NODE_POSITION, "position", ROLE_LEAF, NULL, refuse_kind)                                     \
    /* `op` over inputs that each have the node's shape or rank 0, and the types that it takes. */ \
    X(NODE_ELEMENTWISE, "elementwise", ROLE_FUSED, NULL, through_elementwise)                      \
    /* Input 0 at the positions `map`. */                                                          \
    X(NODE_VIEW, "view", ROLE_FUSED, NULL, through_view)                                           \
    /* At each position, the input whose number `map` gives. All have the node's shape. Only       \
     * lib/simplify makes one, from a join along the short axis `axis`. */                         \
    X(NODE_CHOICE, "choice", ROLE_FUSED, NULL, refuse_kind)                                        \
    /* `reduction` of input 0 over `axes`, which stay, with length 1. The type is the input's,     \
     * which is not float16 for sums and products; the ARG reductions give int64 row-major         \
     * positions within those axes. Only sums and products take empty axes. */                     \
    X(NODE_REDUCE, "reduction", ROLE_TOTAL, NULL, through_reduction)                               \
    /* Zeros, with each input k added at the positions part_maps[k], which have its shape. */      \
    X(NODE_SCATTER, "scatter-add", ROLE_ADDED, NULL, through_part)                                 \
    /* Like NODE_SCATTER, with parts that are affine and cover each position exactly once. */      \
    X(NODE_JOIN, "join", ROLE_WRITTEN, NULL, through_part)                                         \
    /* Input 0, computed once, so that each reader sees the same bits. */                          \
    X(NODE_STORE, "store", ROLE_WRITTEN, NULL, through_store)                                      \
    /* The row-major bytes of input 0, as a type of another size. */                               \
    X(NODE_REINTERPRET, "reinterpretation", ROLE_WRITTEN, NULL, refuse_kind)                       \
    /* All of input 0, for a user's function to read at indices of its own. Of rank 0. */          \
    X(NODE_WHOLE, "whole array", ROLE_WHOLE, NULL, refuse_kind)                                    \
    /* The running `reduction`, a plain one, of input 0 along `axis`. Not float16. */              \
    X(NODE_SCAN, "scan", ROLE_ROUTINE, record_scan, through_running)                               \
    /* The int64 positions that sort input 0 along `axis`: stable, NaN last. */                    \
    X(NODE_ARGSORT, "argsort", ROLE_ROUTINE, record_sort, refuse_kind)                             \
    /* The elements of input 0 in that order. */                                                   \
    X(NODE_SORT, "sort", ROLE_ROUTINE, record_sort, through_sort)                                  \
    /* The Fourier transform of input 0, which is complex, over `axes`: none of length 1. */       \
    X(NODE_FFT, "Fourier transform", ROLE_ROUTINE, record_fourier, through_transform)              \
    /* Its inverse. */                                                                             \
    X(NODE_IFFT, "inverse Fourier transform", ROLE_ROUTINE, record_fourier, through_transform)     \
    /* Input 0, moved along `axis` to the positions in input 1: a permutation in each line. */     \
    X(NODE_PLACE, "placement", ROLE_ROUTINE, record_placement, through_placement)                  \
    /* The elements of input 0 at the int64 positions along `axis` that input 1 holds. */          \
    X(NODE_PICK, "pick", ROLE_ROUTINE, record_pick, through_pick)                                  \
    /* Zeros, with input 0 added at those positions. */                                            \
    X(NODE_DEPOSIT, "deposit", ROLE_ROUTINE, record_deposit, through_deposit)                      \
    /* Input 0; or the error `refusal`, if input 1, which is one bool, is true. */                 \
    X(NODE_GUARD, "guard", ROLE_ROUTINE, record_guard, through_store)                              \
    /* Where each element of input 1 goes in input 0, which is sorted, 1-d and of its type. */     \
    X(NODE_SEARCH, "search", ROLE_ROUTINE, record_search, refuse_kind)                             \
    /* A plain `reduction` of input 0 over each segment of `axis`: see graph/segments.h. */        \
    X(NODE_SEGMENTS, "reduction over segments", ROLE_SEGMENTS, record_segments, through_segments)  \
    /* Zeros, with each element of input 0 added all along its segment. */                         \
    X(NODE_SEGMENT_FILL, "segment fill", ROLE_ROUTINE, record_segment_fill, through_segment_fill)  \
    /* The x with a @ x = b, for square input 0 and input 1, which have one stack and one type.    \
     * Without input 1, the inverse. The other two read just that triangle of input 0. */          \
    X(NODE_SOLVE, "solve", ROLE_ROUTINE, record_solve, through_matrices)                           \
    X(NODE_SOLVE_LOWER, "lower solve", ROLE_ROUTINE, record_solve, through_matrices)               \
    X(NODE_SOLVE_UPPER, "upper solve", ROLE_ROUTINE, record_solve, through_matrices)               \
    /* For each matrix, a row of its determinant; or of the sign and the logarithm of that. */     \
    X(NODE_DET, "determinant", ROLE_ROUTINE, record_determinant, through_matrices)                 \
    X(NODE_SLOGDET, "log-determinant", ROLE_ROUTINE, record_determinant, through_matrices)         \
    /* The lower factor, from the lower triangle of input 0. */                                    \
    X(NODE_CHOLESKY, "Cholesky factor", ROLE_ROUTINE, record_cholesky, through_matrices)           \
    /* The transpose of Q, with R to its right; or R alone. Input 0 is not empty. */               \
    X(NODE_QR, "QR factors", ROLE_ROUTINE, record_qr, through_matrices)                            \
    /* (..., m, k) times (..., k, n), with equal batch axes and one real type of 4 or 8 bytes.     \
     * Only lib/simplify makes one, from a sum of products. */                                     \
    X(NODE_PRODUCT, "product", ROLE_PRODUCT, NULL, refuse_kind)                                    \
    /* The same by CLBlast, in any type that it has. */                                            \
    X(NODE_MATMUL, "CLBlast product", ROLE_ROUTINE, record_matmul, refuse_kind)
/* clang-format on */

#define KIND_CONSTANT(kind, name, role, routine, reverse) kind,
typedef enum NodeKind { NODE_KINDS(KIND_CONSTANT) } NodeKind;
#undef KIND_CONSTANT

typedef struct KindInfo {
    const char *name;
    Role role;
} KindInfo;

extern const KindInfo node_kinds[];

#endif
