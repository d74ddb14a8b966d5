/* The items of a sub-group can wait for each other far more cheaply than a whole group can.
 *
 * ITEM numbers the items of a group so that those of a sub-group are neighbours. SYNC_AMONG(count)
 * is a barrier on local memory for each aligned run of that many items, a power of two. The whole
 * group must reach it. A CPU only imitates sub-groups, and gains nothing from them. */

/* The functions of cl_khr_subgroups need OpenCL C 2.0, though some compilers define its macro
 * without them. So only AMD's built-ins and Intel's extension will do. */
#if defined(HAS_SUB_GROUPS) && defined(__AMDGCN__) && defined(__has_builtin)
#define ITEM get_local_id(0)
#if __has_builtin(__builtin_amdgcn_fence) && __has_builtin(__builtin_amdgcn_wave_barrier)
#define SUB_GROUP_ITEMS 32
#define SYNC_SUB_GROUP()                                                                     \
    (__builtin_amdgcn_fence(__ATOMIC_RELEASE, "wavefront"), __builtin_amdgcn_wave_barrier(), \
     __builtin_amdgcn_fence(__ATOMIC_ACQUIRE, "wavefront"))
#endif
#elif defined(HAS_SUB_GROUPS) && defined(cl_intel_subgroups) && !defined(__x86_64__) && \
    !defined(__aarch64__)
#define ITEM (get_sub_group_id() * get_max_sub_group_size() + get_sub_group_local_id())
#define SUB_GROUP_ITEMS (int)(get_max_sub_group_size() & -get_max_sub_group_size())
#define SYNC_SUB_GROUP() sub_group_barrier(CLK_LOCAL_MEM_FENCE)
#else
#define ITEM get_local_id(0)
#endif

#ifdef SYNC_SUB_GROUP
#define SYNC_AMONG(count) \
    ((count) <= SUB_GROUP_ITEMS ? SYNC_SUB_GROUP() : barrier(CLK_LOCAL_MEM_FENCE))
#else
#define SYNC_AMONG(count) barrier(CLK_LOCAL_MEM_FENCE)
#endif
