/* Loads in inline assembly, for which the compiler adds no wait. */
#include "twins.h"

#ifdef __GFX12__
#define AWAIT_LOADS(left) "s_wait_loadcnt " #left "\n"
#define AWAIT_SHARED(left) "s_wait_dscnt " #left "\n"
#define AWAIT_SCALAR(left) "s_wait_kmcnt " #left "\n"
#else
#define AWAIT_LOADS(left) "s_waitcnt vmcnt(" #left ")\n"
#define AWAIT_SHARED(left) "s_waitcnt lgkmcnt(" #left ")\n"
#define AWAIT_SCALAR AWAIT_SHARED
#endif

/* gfx8 has only flat loads, and a limit on shared memory in M0. */
#if defined(__gfx801__) || defined(__gfx802__) || defined(__gfx803__)
#define LOAD(width, to) "flat_load_" width " " to ", %0\n"
#define LIFT_LIMIT "s_mov_b32 m0, -1\n"
#else
#define LOAD(width, to) "global_load_" width " " to ", %0, off\n"
#define LIFT_LIMIT ""
#endif

#define READ(source) "v_mov_b32 v16, " source "\n"

/* Names registers of its own, so that the compiler puts no copy between a load and its wait.
 * The address is both in %0 and in s[22:23]. */
#define RUN(code)                                                                                  \
    asm volatile(LIFT_LIMIT                                                                        \
                 "v_readfirstlane_b32 s22, %2\nv_readfirstlane_b32 s23, %3\n" code AWAIT_LOADS(0)  \
                     AWAIT_SHARED(0) AWAIT_SCALAR(0)                                               \
                 :                                                                                 \
                 : "v"(data), "v"(0), "v"(unsigned(uintptr_t(data))),                              \
                   "v"(unsigned(uintptr_t(data) >> 32))                                            \
                 : "v12", "v13", "v14", "v15", "v16", "s20", "s21", "s22", "s23", "scc", "memory")

#define TWINS(before, wrong, right, after)                                                         \
    if constexpr (BUG)                                                                             \
        RUN(before wrong after);                                                                   \
    else                                                                                           \
        RUN(before right after)

/* clang-format off */
template <bool BUG> __global__ void use_early(const int *data)
{
    extern __shared__ int cells[];
    if (threadIdx.x < 2)
        cells[threadIdx.x] = 0;
    __syncthreads();

    TWINS(LOAD("ubyte", "v12"), "", AWAIT_LOADS(0), READ("v12")); /* bug: waits */
    TWINS(LOAD("dword", "v12"), "", AWAIT_LOADS(0), "v_mov_b32 v12, 0\n"); /* bug: waits */
    TWINS(LOAD("dwordx4", "v[12:15]"), AWAIT_SHARED(0), AWAIT_LOADS(0), READ("v15")); /* bug: waits */
    TWINS(LOAD("dword", "v12") LOAD("dword", "v13") AWAIT_LOADS(1), READ("v13"), READ("v12"), ""); /* bug: waits */
    TWINS(LOAD("dword", "v12") LOAD("dword", "v12"), AWAIT_LOADS(1), AWAIT_LOADS(0), READ("v12")); /* bug: waits */
    TWINS("ds_read_b64 v[12:13], %1\n", AWAIT_LOADS(0), AWAIT_SHARED(0), READ("v13")); /* bug: waits */
    TWINS("s_load_dwordx2 s[20:21], s[22:23], 0\n", "", AWAIT_SCALAR(0), READ("s21")); /* bug: waits */

    /* A later scalar load may complete first, and so proves nothing. */
    TWINS("s_load_dword s20, s[22:23], 0\ns_load_dword s21, s[22:23], 4\n", AWAIT_SCALAR(1), AWAIT_SCALAR(0), READ("s20")); /* bug: waits */
    TWINS("ds_read_b32 v12, %1\n", "s_load_dword s20, s[22:23], 0\n", "ds_read_b32 v13, %1\n", AWAIT_SHARED(1) READ("v12")); /* bug: waits */

    /* Only the path that is taken counts. */
    TWINS(LOAD("dword", "v12"), "s_cmp_eq_u32 0, 0\n", "s_cmp_eq_u32 0, 1\n", "s_cbranch_scc1 1f\n" AWAIT_LOADS(0) "1:\n" READ("v12")); /* bug: waits */

    /* Each round of a loop begins with another set of loads under way. */
    TWINS("s_mov_b32 s20, 14\n" LOAD("dword", "v12") "1:\n" LOAD("dword", "v13") "s_sub_u32 s20, s20, 1\ns_cmp_eq_u32 s20, 0\ns_cbranch_scc0 1b\n", AWAIT_LOADS(15), AWAIT_LOADS(14), READ("v12")); /* bug: waits */
    TWINS("s_mov_b32 s20, 40\n1:\n" LOAD("dword", "v13") "s_sub_u32 s20, s20, 1\ns_cmp_eq_u32 s20, 0\ns_cbranch_scc0 1b\n", AWAIT_LOADS(1), AWAIT_LOADS(0), READ("v13")); /* bug: waits */
}
/* clang-format on */

static void omit_waits(bool bug)
{
    TWIN(bug, use_early)<<<2, THREADS, 8>>>(allocate_zeros<int>(4));
    /* A wave that loads undefined values goes on in another translation of its code. */
    TWIN(bug, use_early)<<<2, THREADS, 8>>>(allocate<int>(4));
}
