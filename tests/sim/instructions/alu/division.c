/* The parts of a division, put together as LLVM does it, must give the host's quotient. */
#include <inttypes.h>

#include "values.h"

enum {
    QUOTIENT = 0,
    NUMERATOR = 2,
    DENOMINATOR = 4,
    ROUNDS = 64,
};

/* Each %s is the name of VCC. */
#define OF_FLOATS                                                                                  \
    "v_div_scale_f32 v6, %s, v4, v4, v2\n"                                                         \
    "v_div_scale_f32 v8, %s, v2, v4, v2\n"                                                         \
    "v_rcp_f32 v10, v6\n"                                                                          \
    "v_fma_f32 v12, -v6, v10, 1.0\n"                                                               \
    "v_fma_f32 v10, v12, v10, v10\n"                                                               \
    "v_mul_f32 v14, v8, v10\n"                                                                     \
    "v_fma_f32 v12, -v6, v14, v8\n"                                                                \
    "v_fma_f32 v14, v12, v10, v14\n"                                                               \
    "v_fma_f32 v12, -v6, v14, v8\n"                                                                \
    "v_div_fmas_f32 v0, v12, v10, v14\n"                                                           \
    "v_div_fixup_f32 v0, v0, v4, v2"
#define OF_DOUBLES                                                                                 \
    "v_div_scale_f64 v[6:7], %s, v[4:5], v[4:5], v[2:3]\n"                                         \
    "v_div_scale_f64 v[8:9], %s, v[2:3], v[4:5], v[2:3]\n"                                         \
    "v_rcp_f64 v[10:11], v[6:7]\n"                                                                 \
    "v_fma_f64 v[12:13], -v[6:7], v[10:11], 1.0\n"                                                 \
    "v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11]\n"                                           \
    "v_fma_f64 v[12:13], -v[6:7], v[10:11], 1.0\n"                                                 \
    "v_fma_f64 v[10:11], v[10:11], v[12:13], v[10:11]\n"                                           \
    "v_mul_f64 v[14:15], v[8:9], v[10:11]\n"                                                       \
    "v_fma_f64 v[12:13], -v[6:7], v[14:15], v[8:9]\n"                                              \
    "v_div_fmas_f64 v[0:1], v[12:13], v[10:11], v[14:15]\n"                                        \
    "v_div_fixup_f64 v[0:1], v[0:1], v[4:5], v[2:3]"

static uint64_t value_in(const struct rig_registers *registers, unsigned first, unsigned lane,
                         unsigned width)
{
    return join_words(registers->v[first][lane], width == 64 ? registers->v[first + 1][lane] : 0);
}

static void set_value(struct rig_registers *registers, unsigned first, unsigned lane,
                      uint64_t value)
{
    registers->v[first][lane] = (uint32_t)value;
    registers->v[first + 1][lane] = (uint32_t)(value >> 32);
}

/* A double has enough bits that a quotient of floats can be rounded twice. */
static bool divides(const struct rig_registers *registers, unsigned lane, unsigned width)
{
    double exact = float_value(value_in(registers, NUMERATOR, lane, width), width) /
                   float_value(value_in(registers, DENOMINATOR, lane, width), width);
    uint64_t quotient = value_in(registers, QUOTIENT, lane, width);
    return isnan(exact) ? is_nan_bits(quotient, width)
                        : quotient == float_round(exact, false, width, NEAREST_EVEN);
}

static void check_division(const struct snippet *snippet, unsigned width)
{
    const struct type type = {.kind = 'f', .width = width};
    struct rig_registers registers;
    fill_registers(&registers);
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        uint64_t numerator = any_value(type, 0);
        set_value(&registers, NUMERATOR, lane, numerator);
        set_value(&registers, DENOMINATOR, lane, any_value(type, numerator));
    }
    const char *fault = run_snippet(snippet, &registers);
    unsigned lane = 0;
    while (lane + 1 < rig.lanes && divides(&registers, lane, width))
        lane++;
    expect(!fault && divides(&registers, lane, width),
           "%#" PRIx64 " / %#" PRIx64 " is not %#" PRIx64 " %s",
           value_in(&registers, NUMERATOR, lane, width),
           value_in(&registers, DENOMINATOR, lane, width),
           value_in(&registers, QUOTIENT, lane, width), fault ? fault : "");
}

FAMILY(division)
{
    const char *vcc = rig.lanes == 32 ? "vcc_lo" : "vcc";
    struct snippets batch = {0};
    size_t floats = snippets_add(&batch, OF_FLOATS, vcc, vcc);
    size_t doubles = snippets_add(&batch, OF_DOUBLES, vcc, vcc);
    snippets_assemble(&batch);
    for (unsigned round = 0; round < ROUNDS; round++) {
        check_division(&batch.items[floats], 32);
        check_division(&batch.items[doubles], 64);
    }
    snippets_free(&batch);
}
