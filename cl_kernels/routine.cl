/* The start of every hand-written kernel. Before it, lib/command/routine.c defines:
 *
 *   the stage's name   which `run` of the file to compile
 *   T, PART_BITS       the element type, and the width of it or of each part of a complex number
 *   BOOL, SIGNED, UNSIGNED, FLOAT or COMPLEX
 *   INDEX              the type of positions in memory
 *   GPU                under the GPU schedule; otherwise each group is one item
 *   GROUP              the most items in a group; a launch may have any smaller power of two
 *   TILE               the most elements that a group or an item holds at once */

#pragma OPENCL FP_CONTRACT OFF

long divide_up(long a, long b) {
    return (a + b - 1) / b;
}

/* Where a group's part starts when `count` things are cut evenly among the groups. */
long share_start(long count, long group) {
    long groups = get_num_groups(0);
    return count / groups * group + min(group, count % groups);
}

#define SHARE_START(count) share_start(count, get_group_id(0))
#define SHARE_END(count) share_start(count, get_group_id(0) + 1)

/* Deals 0 to count - 1 among all items: in turn on a GPU, in blocks on a CPU. */
#ifdef GPU
#define FOR_EACH(i, count) for (long i = get_global_id(0); i < (count); i += get_global_size(0))
#else
#define FOR_EACH(i, count) \
    for (long i = SHARE_START(count), i##_end = SHARE_END(count); i < i##_end; i++)
#endif

/* Deals them among the groups, and among the items of one group. */
#define FOR_EACH_GROUP(i, count) for (long i = get_group_id(0); i < (count); i += get_num_groups(0))
#define FOR_EACH_ITEM(i, count) for (int i = get_local_id(0); i < (count); i += get_local_size(0))

/* Oclgrind can't run what inlining makes of `restrict` and of returned structs. */
#if defined(__x86_64__) || defined(__aarch64__)
#define INLINE static inline __attribute__((always_inline))
#else
#define INLINE
#endif
#define UNROLLED _Pragma("unroll")

#define SYNC() barrier(CLK_LOCAL_MEM_FENCE)
