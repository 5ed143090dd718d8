#include "common/features.h"

#include "common/util.h"

#define HAS(feature) (UINT64_C(1) << (feature))

/* clang-format off */
#define UP_TO_GFX11 (HAS(IEEE_AND_CLAMP_MODES) | HAS(TRAP_STATUS_REGISTER))

#define GFX8    (UP_TO_GFX11 | HAS(ADD_ALWAYS_CARRIES) | HAS(SCRATCH_INIT_HAS_SIZE) |              \
                 HAS(SHARED_LIMIT_IN_M0) | HAS(BUFFER_RECORDS_ARE_BYTES) | HAS(HW_ID_REGISTER) | \
                 HAS(MIN_MAX_NEVER_FLUSH))
#define GFX9_ON (HAS(WIDE_DOORBELLS) | HAS(COPY_QUEUES) | HAS(ROTATING_SWIZZLES))
#define GFX9    (GFX9_ON | UP_TO_GFX11 | HAS(SOME_KEEP_HIGH_HALF) | HAS(MEMORY_BASES_REGISTER) |   \
                 HAS(HW_ID_REGISTER) | HAS(RETRIES_PAGE_FAULTS))
#define GFX906  (GFX9 | HAS(ECC_REGISTERS))
#define GFX90A  (GFX906 | HAS(PACKED_THREAD_IDS) | HAS(PRELOADED_ARGUMENTS) |                      \
                 HAS(RELEASE_WRITES_BACK))
#define GFX94   (GFX90A | HAS(SCOPE_IN_SC_BITS) | HAS(IDS_ALSO_IN_TTMP) |                          \
                 HAS(ATOMIC_ADD_KEEPS_DENORMALS) | HAS(DIE_ID_REGISTER))

#define GFX10_ON (GFX9_ON | HAS(WAVE32) | HAS(CMPX_WRITES_ONLY_EXEC) | HAS(ALL_KEEP_HIGH_HALF) |   \
                  HAS(STORE_COUNTER) | HAS(BUFFER_SELECTS_CHECK) | HAS(SCRATCH_BASE_REGISTERS) |   \
                  HAS(HW_ID1_REGISTER))
#define GFX10    (GFX10_ON | UP_TO_GFX11 | HAS(PERMUTES_WITHIN_HALVES) |                           \
                  HAS(DLC_MEANS_DEVICE_SCOPE) | HAS(MEMORY_BASES_REGISTER) | HAS(HW_ID_REGISTER))
#define GFX103   (GFX10 | HAS(CYCLE_COUNTER))
#define GFX11_ON (GFX10_ON | HAS(PACKED_THREAD_IDS) | HAS(HALF_REGISTERS) |                        \
                  HAS(FREE_REGISTERS_MESSAGE) | HAS(ATOMIC_ADD_KEEPS_DENORMALS) |                  \
                  HAS(BUFFER_CHECKS_RECORD_END) | HAS(BUFFER_SWIZZLE_SIZES) | HAS(CYCLE_COUNTER) | \
                  HAS(PACKED_FMAC_REPEATS))
#define GFX11    (GFX11_ON | UP_TO_GFX11 | HAS(PERMUTES_WITHIN_HALVES) | HAS(IDS_ALSO_IN_TTMP) |   \
                  HAS(MEMORY_BASES_REGISTER))
#define GFX12    (GFX11_ON | HAS(WIDE_RECTANGLE_COPIES) | HAS(GROUP_IDS_IN_TTMP) |                 \
                  HAS(SCALAR_COUNTER) | HAS(SCOPE_MODIFIER) | HAS(WIDE_CYCLE_COUNTER) |            \
                  HAS(RELEASE_WRITES_BACK))

#define DROPS HAS(CACHED_ATOMICS_ONLY)

/* A row holds up to the next. The family is the kernel's AMDGPU_FAMILY_*. */
static const struct generation generations[] = {
    /* first  family  SIMDs  waves  line  features */
    {0x600,   0,      4,     10,    64,   GFX8},
    {0x700,   120,    4,     10,    64,   GFX8},
    {0x800,   130,    4,     10,    64,   GFX8},
    {0x900,   141,    4,     10,    64,   GFX9 | DROPS},
    {0x906,   141,    4,     10,    64,   GFX906 | DROPS},
    {0x909,   141,    4,     10,    64,   GFX9 | DROPS},
    {0x90a,   141,    4,     8,     64,   GFX90A | DROPS},
    {0x90c,   141,    4,     10,    64,   GFX9 | DROPS},
    {0x940,   141,    4,     8,     64,   GFX94},
    {0x1000,  143,    2,     20,    128,  GFX10 | DROPS},
    {0x1030,  143,    2,     16,    128,  GFX103 | DROPS},
    {0x1100,  145,    2,     16,    128,  GFX11 | DROPS},
    {0x1200,  152,    2,     16,    128,  GFX12},
};
/* clang-format on */

const struct generation *generation_of(unsigned processor)
{
    size_t row = LENGTH(generations) - 1;
    while (row > 0 && generations[row].first > processor)
        row--;
    return &generations[row];
}
