#include "common/features.h"

#include "common/util.h"

#define HAS(feature) (UINT64_C(1) << (feature))

/* clang-format off */
#define GFX8    (HAS(ADD_ALWAYS_CARRIES) | HAS(IEEE_AND_CLAMP_MODES))
#define GFX9_ON (HAS(WIDE_DOORBELLS) | HAS(COPY_QUEUES) | HAS(ROTATING_SWIZZLES))
#define GFX9    (GFX9_ON | HAS(IEEE_AND_CLAMP_MODES) | HAS(SOME_KEEP_HIGH_HALF))
#define GFX90A  (GFX9 | HAS(PACKED_THREAD_IDS))
#define GFX94   (GFX90A | HAS(SCOPE_IN_SC_BITS))

#define GFX10_ON (GFX9_ON | HAS(WAVE32) | HAS(CMPX_WRITES_ONLY_EXEC) | HAS(ALL_KEEP_HIGH_HALF) |   \
                  HAS(STORE_COUNTER))
#define GFX10    (GFX10_ON | HAS(IEEE_AND_CLAMP_MODES) | HAS(PERMUTES_WITHIN_HALVES) |             \
                  HAS(DLC_MEANS_DEVICE_SCOPE))
#define GFX11_ON (GFX10_ON | HAS(PACKED_THREAD_IDS) | HAS(HALF_REGISTERS) |                        \
                  HAS(FREE_REGISTERS_MESSAGE))
#define GFX11    (GFX11_ON | HAS(IEEE_AND_CLAMP_MODES) | HAS(PERMUTES_WITHIN_HALVES))
#define GFX12    (GFX11_ON | HAS(WIDE_RECTANGLE_COPIES) | HAS(GROUP_IDS_IN_TTMP) |                 \
                  HAS(SCALAR_COUNTER) | HAS(SCOPE_MODIFIER) | HAS(WIDE_CYCLE_COUNTER))

/* A row holds up to the next. The family is the kernel's AMDGPU_FAMILY_*. */
static const struct generation generations[] = {
    /* first  family  SIMDs  waves  line  features */
    {0x600,   0,      4,     8,     64,   GFX8},
    {0x700,   120,    4,     8,     64,   GFX8},
    {0x800,   130,    4,     8,     64,   GFX8},
    {0x900,   141,    4,     8,     64,   GFX9},
    {0x90a,   141,    4,     8,     64,   GFX90A},
    {0x90c,   141,    4,     8,     64,   GFX9},
    {0x940,   141,    4,     8,     64,   GFX94},
    {0x1000,  143,    2,     16,    128,  GFX10},
    {0x1100,  145,    2,     16,    128,  GFX11},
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
