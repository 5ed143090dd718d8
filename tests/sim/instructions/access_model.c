/* Loads, stores and atomics as the manuals' pseudocode has them, one lane at a time. */
#include <math.h>

#include "access.h"

static unsigned sign_bit(unsigned bytes)
{
    return 8 * bytes - 1;
}

static int64_t as_signed(uint64_t bits, unsigned bytes)
{
    return bytes == 1   ? (int8_t)bits
           : bytes == 2 ? (int16_t)bits
           : bytes == 4 ? (int32_t)bits
                        : (int64_t)bits;
}

/* Binary floating point of 2, 4 or 8 bytes. */
static int fraction_bits(unsigned bytes)
{
    return bytes == 2 ? 10 : bytes == 4 ? 23 : 52;
}

static int exponent_bias(unsigned bytes)
{
    return bytes == 2 ? 15 : bytes == 4 ? 127 : 1023;
}

static uint64_t unit_exponent(unsigned bytes)
{
    return UINT64_C(1) << fraction_bits(bytes);
}

static uint64_t infinity(unsigned bytes)
{
    return (2 * (uint64_t)exponent_bias(bytes) + 1) * unit_exponent(bytes);
}

static uint64_t magnitude(uint64_t bits, unsigned bytes)
{
    return bits & ~(UINT64_C(1) << sign_bit(bytes));
}

/* The only NaNs that cases use. They have one payload, since the manuals disagree on which of two
 * survives. */
static uint64_t signalling_nan(unsigned bytes)
{
    return infinity(bytes) + unit_exponent(bytes) / 4;
}

static uint64_t quiet_nan(unsigned bytes)
{
    return signalling_nan(bytes) + unit_exponent(bytes) / 2;
}

static double real_value(uint64_t bits, unsigned bytes)
{
    uint64_t size = magnitude(bits, bytes), unit = unit_exponent(bytes);
    int exponent = (int)MAX(size / unit, 1) - exponent_bias(bytes) - fraction_bits(bytes);
    double value = size > infinity(bytes) ? NAN
                   : size == infinity(bytes)
                       ? INFINITY
                       : ldexp((double)(size % unit + (size < unit ? 0 : unit)), exponent);
    return size == bits ? value : -value;
}

/* Rounds to nearest even. */
static uint64_t real_bits(double value, unsigned bytes)
{
    if (isnan(value))
        return quiet_nan(bytes);
    uint64_t sign = (uint64_t)(signbit(value) != 0) << sign_bit(bytes);
    if (isinf(value) || value == 0)
        return sign | (value == 0 ? 0 : infinity(bytes));
    int exponent = MAX(ilogb(value), 1 - exponent_bias(bytes));
    uint64_t size = (uint64_t)(exponent + exponent_bias(bytes) - 1) * unit_exponent(bytes) +
                    (uint64_t)nearbyint(ldexp(fabs(value), fraction_bits(bytes) - exponent));
    return sign | MIN(size, infinity(bytes));
}

static uint64_t real_sum(uint64_t a, uint64_t b, unsigned bytes)
{
    return real_bits(real_value(a, bytes) + real_value(b, bytes), bytes);
}

/* A number wins over a NaN, and -0 is below +0. */
static uint64_t pick_number(struct atomic_inputs in, bool higher)
{
    double old = real_value(in.old, in.bytes), data = real_value(in.data, in.bytes);
    if (isnan(old) || isnan(data))
        return real_bits(isnan(old) ? data : old, in.bytes);
    bool data_is_lower = data < old || (data == old && signbit(data));
    return data_is_lower != higher ? in.data : in.old;
}

/* The pseudocode before gfx12 is a bare comparison. This follows the manuals' chapter on float
 * atomics instead, which AMD's rocjitsu reports that the hardware does. */
static uint64_t pick_real(struct atomic_inputs in, bool higher)
{
    bool signals = in.old == signalling_nan(in.bytes) || in.data == signalling_nan(in.bytes);
    return signals && rig.major < 12 ? quiet_nan(in.bytes) : pick_number(in, higher);
}

/* clang-format off */
#define UPDATE(name, result) static uint64_t name(struct atomic_inputs in) { return result; }

UPDATE(swap, in.data)
UPDATE(swap_if_second, in.old == in.second ? in.data : in.old)
/* gfx11 exchanged the operands of the one for shared memory, to match the others. */
UPDATE(store_if_equal, rig.major >= 11 ? swap_if_second(in) : in.old == in.data ? in.second : in.old)
UPDATE(add, in.old + in.data)
UPDATE(subtract, in.old - in.data)
UPDATE(subtract_from, in.data - in.old)
UPDATE(subtract_to_zero, in.old - MIN(in.old, in.data))
UPDATE(increment, in.old < in.data ? in.old + 1 : 0)
UPDATE(decrement, in.old != 0 && in.old <= in.data ? in.old - 1 : in.data)
UPDATE(and, in.old & in.data)
UPDATE(or, in.old | in.data)
UPDATE(xor, in.old ^ in.data)
UPDATE(mask_and_or, (in.old & ~in.data) | in.second)
UPDATE(lower_unsigned, in.data < in.old ? in.data : in.old)
UPDATE(higher_unsigned, in.data >= in.old ? in.data : in.old)
UPDATE(lower_signed, as_signed(in.data, in.bytes) < as_signed(in.old, in.bytes) ? in.data : in.old)
UPDATE(higher_signed, as_signed(in.data, in.bytes) >= as_signed(in.old, in.bytes) ? in.data : in.old)
UPDATE(add_real, real_sum(in.old, in.data, in.bytes))
UPDATE(add_halves, real_sum(in.old & 0xffff, in.data & 0xffff, 2) | real_sum(in.old >> 16, in.data >> 16, 2) << 16)
UPDATE(lower_real, pick_real(in, false))
UPDATE(higher_real, pick_real(in, true))

#define LOAD(old, new, shared, bytes, type, half) \
    {{"load_" old, "load_" new}, {"read_" shared, "load_" shared}, NULL, LOADS, bytes, half, type, false}
#define STORE(old, new, shared, bytes, half) \
    {{"store_" old, "store_" new}, {"write_" shared, "store_" shared}, NULL, STORES, bytes, half, 'u', false}
#define LIST(...) {__VA_ARGS__}
#define ATOMIC(names, shared_names, bytes, type, update, has_second) \
    {LIST names, LIST shared_names, update, UPDATES, bytes, WHOLE, type, has_second}
#define INTEGERS(old, new, update) \
    ATOMIC((old, new "32"), (new "32"), 4, 'u', update, false), \
    ATOMIC((old "_x2", new "64"), (new "64"), 8, 'u', update, false)
#define EXTREMES(name, update) \
    ATOMIC(("f" name, name "_f32", name "_num_f32"), (name "_f32", NULL, name "_num_f32"), 4, 'f', update, false), \
    ATOMIC(("f" name "_x2", ""), (name "_f64", NULL, name "_num_f64"), 8, 'f', update, false), \
    ATOMIC((name "_f64", ""), (""), 8, 'f', update, false)

const struct memory_operation memory_operations[] = {
    LOAD("ubyte", "u8", "u8", 1, 'u', WHOLE),
    LOAD("sbyte", "i8", "i8", 1, 'i', WHOLE),
    LOAD("ushort", "u16", "u16", 2, 'u', WHOLE),
    LOAD("sshort", "i16", "i16", 2, 'i', WHOLE),
    LOAD("dword", "b32", "b32", 4, 'u', WHOLE),
    LOAD("dwordx2", "b64", "b64", 8, 'u', WHOLE),
    LOAD("dwordx3", "b96", "b96", 12, 'u', WHOLE),
    LOAD("dwordx4", "b128", "b128", 16, 'u', WHOLE),
    LOAD("ubyte_d16", "d16_u8", "u8_d16", 1, 'u', LOW_HALF),
    LOAD("sbyte_d16", "d16_i8", "i8_d16", 1, 'i', LOW_HALF),
    LOAD("short_d16", "d16_b16", "u16_d16", 2, 'u', LOW_HALF),
    LOAD("ubyte_d16_hi", "d16_hi_u8", "u8_d16_hi", 1, 'u', HIGH_HALF),
    LOAD("sbyte_d16_hi", "d16_hi_i8", "i8_d16_hi", 1, 'i', HIGH_HALF),
    LOAD("short_d16_hi", "d16_hi_b16", "u16_d16_hi", 2, 'u', HIGH_HALF),
    STORE("byte", "b8", "b8", 1, WHOLE),
    STORE("short", "b16", "b16", 2, WHOLE),
    STORE("dword", "b32", "b32", 4, WHOLE),
    STORE("dwordx2", "b64", "b64", 8, WHOLE),
    STORE("dwordx3", "b96", "b96", 12, WHOLE),
    STORE("dwordx4", "b128", "b128", 16, WHOLE),
    STORE("byte_d16_hi", "d16_hi_b8", "b8_d16_hi", 1, HIGH_HALF),
    STORE("short_d16_hi", "d16_hi_b16", "b16_d16_hi", 2, HIGH_HALF),
    ATOMIC(("swap", "swap_b32"), ("wrxchg_b32", "storexchg_b32"), 4, 'u', swap, false),
    ATOMIC(("swap_x2", "swap_b64"), ("wrxchg_b64", "storexchg_b64"), 8, 'u', swap, false),
    ATOMIC(("cmpswap", "cmpswap_b32"), (""), 4, 'u', swap_if_second, true),
    ATOMIC(("cmpswap_x2", "cmpswap_b64"), (""), 8, 'u', swap_if_second, true),
    ATOMIC((""), ("cmpst_b32", "cmpstore_b32"), 4, 'u', store_if_equal, true),
    ATOMIC((""), ("cmpst_b64", "cmpstore_b64"), 8, 'u', store_if_equal, true),
    ATOMIC((""), ("rsub_u32"), 4, 'u', subtract_from, false),
    ATOMIC((""), ("rsub_u64"), 8, 'u', subtract_from, false),
    ATOMIC((""), ("mskor_b32"), 4, 'u', mask_and_or, true),
    ATOMIC((""), ("mskor_b64"), 8, 'u', mask_and_or, true),
    ATOMIC(("csub", "csub_u32", "sub_clamp_u32"), ("", "", "sub_clamp_u32"), 4, 'u', subtract_to_zero, false),
    INTEGERS("add", "add_u", add),
    INTEGERS("sub", "sub_u", subtract),
    INTEGERS("inc", "inc_u", increment),
    INTEGERS("dec", "dec_u", decrement),
    INTEGERS("and", "and_b", and),
    INTEGERS("or", "or_b", or),
    INTEGERS("xor", "xor_b", xor),
    INTEGERS("umin", "min_u", lower_unsigned),
    INTEGERS("umax", "max_u", higher_unsigned),
    INTEGERS("smin", "min_i", lower_signed),
    INTEGERS("smax", "max_i", higher_signed),
    ATOMIC(("add_f32"), ("add_f32"), 4, 'f', add_real, false),
    ATOMIC(("add_f64"), ("add_f64"), 8, 'f', add_real, false),
    ATOMIC(("pk_add_f16"), ("pk_add_f16"), 4, 'h', add_halves, false),
    EXTREMES("min", lower_real),
    EXTREMES("max", higher_real),
};
/* clang-format on */

const size_t memory_operation_count = LENGTH(memory_operations);

const char *operation_name(const struct memory_operation *operation, bool is_shared)
{
    const char *const *names = is_shared ? operation->shared_names : operation->names;
    unsigned era = MAX(rig.major, 10) - 10;
    while (!names[era])
        era--;
    return *names[era] ? names[era] : NULL;
}

bool atomic_has_form(const struct memory_operation *operation, bool is_shared, bool returns)
{
    if (is_shared)
        return returns || operation->update != swap;
    if (operation->update == subtract_to_zero)
        return returns || rig.major >= 12;
    return !returns || operation->type == 'u' || strcmp(rig.target, "gfx908") != 0;
}

/* Sums never reach -infinity, so none makes a NaN of its own. */
static uint64_t real_operand(unsigned bytes)
{
    uint64_t unit = unit_exponent(bytes), one = (uint64_t)exponent_bias(bytes) * unit;
    uint64_t half_ulp_of_one = one - (uint64_t)(fraction_bits(bytes) + 1) * unit;
    const uint64_t positive[] = {infinity(bytes) - 1, infinity(bytes), quiet_nan(bytes),
                                 signalling_nan(bytes)};
    const uint64_t either_sign[] = {
        0,
        0,
        1,
        unit - 1,
        unit,
        unit + 1,
        half_ulp_of_one,
        one,
        one + random_next(&random_state) % unit,
    };
    if (random_below(&random_state, 5) == 0)
        return positive[random_below(&random_state, LENGTH(positive))];
    return either_sign[random_below(&random_state, LENGTH(either_sign))] |
           (uint64_t)random_below(&random_state, 2) << sign_bit(bytes);
}

uint64_t atomic_operand(const struct memory_operation *operation)
{
    if (operation->type == 'f')
        return real_operand(operation->bytes);
    if (operation->type == 'h') {
        uint64_t low = real_operand(2);
        return low | real_operand(2) << 16;
    }
    uint64_t sign = UINT64_C(1) << sign_bit(operation->bytes);
    const uint64_t values[] = {
        0,
        1,
        2,
        UINT32_MAX,
        UINT64_C(1) << 32,
        sign - 1,
        sign,
        UINT64_MAX,
        random_next(&random_state),
    };
    return values[random_below(&random_state, LENGTH(values))];
}

enum {
    KEEPS_INPUTS = 1,
    KEEPS_RESULT = 2,
};

/* Only single precision ever loses denormals. The adder of the caches ignores the mode: it flushes
 * its inputs, unless LLVM gives the target memory-atomic-fadd-f32-denormal-support. */
static unsigned denormals_kept(const struct memory_operation *operation, enum area area,
                               uint32_t mode)
{
    if (operation->type != 'f' || operation->bytes != 4)
        return KEEPS_INPUTS | KEEPS_RESULT;
    if (operation->update != add_real)
        return bit_field(mode, RIG_DENORMAL_SINGLE_SHIFT, 2) | KEEPS_RESULT;
    if (area == IN_SHARED)
        return bit_field(mode, RIG_DENORMAL_SINGLE_SHIFT, 2);
    return KEEPS_RESULT | (is_gfx94x() || rig.major >= 11 ? KEEPS_INPUTS : 0);
}

static uint64_t flush_unless(bool keeps, uint64_t bits)
{
    return keeps || magnitude(bits, 4) >= unit_exponent(4) ? bits : bits - magnitude(bits, 4);
}

static void read_registers(void *to, uint32_t (*rows)[RIG_MAX_LANES], unsigned lane, unsigned bytes)
{
    for (unsigned word = 0; 4 * word < bytes; word++)
        memcpy((char *)to + 4 * word, &rows[word][lane], 4);
}

static bool has_ecc_registers(void)
{
    bool is_capable = is_cdna2_or_later() || names_include("gfx906 gfx908", rig.target);
    return is_capable && rig.sramecc;
}

static void write_result(const struct memory_operation *operation, uint32_t (*rows)[RIG_MAX_LANES],
                         unsigned lane, uint32_t *loaded)
{
    if (operation->type == 'i')
        loaded[0] = (uint32_t)as_signed(loaded[0], operation->bytes);
    uint32_t kept = has_ecc_registers() ? 0 : rows[0][lane];
    if (operation->half == LOW_HALF)
        loaded[0] = (kept & 0xffff0000) | (loaded[0] & 0xffff);
    if (operation->half == HIGH_HALF)
        loaded[0] = loaded[0] << 16 | (kept & 0xffff);
    for (unsigned word = 0; 4 * word < operation->bytes; word++)
        rows[word][lane] = loaded[word];
}

uint8_t *bytes_at(struct state *state, unsigned lane, struct location location)
{
    uint8_t *const areas[] = {state->global, state->shared, state->private_memory[lane]};
    return areas[location.area] + (location.in_range ? location.offset : 0);
}

void model_access(struct state *state, const struct memory_operation *operation,
                  struct operand_rows rows, unsigned lane, struct location location)
{
    uint8_t *memory = bytes_at(state, lane, location);
    uint32_t loaded[4] = {0}, stored[4] = {0};
    memcpy(loaded, memory, location.in_range);

    if (operation->effect == STORES) {
        read_registers(stored, rows.data, lane, operation->bytes);
        stored[0] >>= operation->half == HIGH_HALF ? 16 : 0;
    } else if (operation->effect == UPDATES) {
        unsigned kept = denormals_kept(operation, location.area, state->registers.mode);
        struct atomic_inputs in = {.bytes = operation->bytes};
        read_registers(&in.data, rows.data, lane, in.bytes);
        read_registers(&in.second, rows.second, lane, in.bytes);
        in.old = flush_unless(kept & KEEPS_INPUTS, rig_pair(loaded));
        in.data = flush_unless(kept & KEEPS_INPUTS, in.data);
        rig_set_pair(stored, flush_unless(kept & KEEPS_RESULT, operation->update(in)));
    }
    if (operation->effect != LOADS)
        memcpy(memory, stored, location.in_range);
    if (rows.result)
        write_result(operation, rows.result, lane, loaded);
}
