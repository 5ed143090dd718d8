/* How one generation of GPUs differs from another. Other code asks for a feature, and never for a
 * version number. */
#ifndef SIM_FEATURES_H
#define SIM_FEATURES_H

#include <stdint.h>

enum feature {
    /* Queues and launches */
    WIDE_DOORBELLS,        /* 64 bits, and the driver says where each lies in its page */
    COPY_QUEUES,           /* with the packets that queues/sdma.c knows */
    WIDE_RECTANGLE_COPIES, /* larger fields in the packet of a rectangle copy */
    WAVE32,                /* a kernel may have waves of 32 lanes */
    PACKED_THREAD_IDS,     /* x, y and z all arrive in v0 */
    GROUP_IDS_IN_TTMP,     /* and not in the scalar registers after the user's */
    IDS_ALSO_IN_TTMP,      /* the ids of the group and the wave, where trap handlers look */
    PRELOADED_ARGUMENTS,   /* a kernel may find its first arguments in scalar registers */
    SCRATCH_INIT_HAS_SIZE, /* flat scratch starts as an offset and a size, not an address */

    /* Arithmetic */
    ADD_ALWAYS_CARRIES,     /* v_add_u32 is what later became v_add_co_u32 */
    MIN_MAX_NEVER_FLUSH,    /* minimums and maximums keep denormals in any mode */
    PACKED_FMAC_REPEATS,    /* v_pk_fmac_f16 has a real constant in both halves */
    CMPX_WRITES_ONLY_EXEC,  /* and has no scalar destination */
    SOME_KEEP_HIGH_HALF,    /* 16-bit results of instructions that have op_sel do */
    ALL_KEEP_HIGH_HALF,     /* every 16-bit result leaves the register's other half alone */
    HALF_REGISTERS,         /* operands such as v1.h */
    IEEE_AND_CLAMP_MODES,   /* the MODE register has these two bits */
    ROTATING_SWIZZLES,      /* ds_swizzle_b32 has the rotate and FFT patterns */
    PERMUTES_WITHIN_HALVES, /* ds_permute_b32 treats a wave of 64 as two of 32 */

    /* Memory and control */
    RETRIES_PAGE_FAULTS,    /* XNACK, as far as the driver allows it */
    STORE_COUNTER,          /* stores are awaited apart from loads */
    SCALAR_COUNTER,         /* scalar loads are awaited apart from shared memory */
    SCOPE_IN_SC_BITS,       /* sc0 and sc1 take the place of glc */
    SCOPE_MODIFIER,         /* scope: and th: do */
    DLC_MEANS_DEVICE_SCOPE, /* glc alone bypasses only the compute unit's cache */
    RELEASE_WRITES_BACK,    /* one for the whole system has an instruction that does */
    FREE_REGISTERS_MESSAGE,
    ECC_REGISTERS,              /* with sramecc on, a load always writes whole registers */
    SHARED_LIMIT_IN_M0,         /* ds_ instructions reach no further */
    ATOMIC_ADD_KEEPS_DENORMALS, /* of single precision, in global memory */
    CACHED_ATOMICS_ONLY,        /* some atomics do nothing in memory that the L2 cache leaves out */
    BUFFER_RECORDS_ARE_BYTES,   /* even where the descriptor has a stride */
    BUFFER_SELECTS_CHECK,       /* a field of the descriptor picks the range check */
    BUFFER_CHECKS_RECORD_END,   /* an access must end within its record, not only start there */
    BUFFER_SWIZZLE_SIZES,       /* two bits of the descriptor turn swizzling on, not one */

    /* What s_getreg_b32 can read */
    TRAP_STATUS_REGISTER,
    MEMORY_BASES_REGISTER,
    SCRATCH_BASE_REGISTERS,
    HW_ID_REGISTER,
    HW_ID1_REGISTER,
    DIE_ID_REGISTER,
    CYCLE_COUNTER,
    WIDE_CYCLE_COUNTER, /* 64 bits in two registers, not 20 in one */
};

struct generation {
    unsigned first; /* the lowest processor, as a hexadecimal number: 0x90a */
    unsigned drm_family;
    unsigned simds_per_unit, waves_per_simd;
    unsigned cache_line_bytes;
    uint64_t features;
};

const struct generation *generation_of(unsigned processor);

#endif
