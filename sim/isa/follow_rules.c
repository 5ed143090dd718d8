/* Which of the rules for the flow of data each operation of the ALUs obeys. */
#include "isa/follow.h"

enum {
    FIRST = 1, /* the sources as a step has them, where a shift's amount comes after its value */
    SECOND = 2,
    THIRD = 4,
};

/* The first entry counts that has a prefix of the name. */
static const struct {
    const char *prefixes;
    enum flow_rule rule;
    uint8_t steering;
} integer_rules[] = {
    {"lshl_add_", FLOW_CARRIED, SECOND},
    {"add_lshl_", FLOW_CARRIED, THIRD},
    {"mul_hi_", FLOW_MIXED, 0},
    {"add sub mul mad_ xad_ lshl1_ lshl2_ lshl3_ lshl4_", FLOW_CARRIED, 0},
    {"mov cmov accvgpr_ cndmask_ cselect_ not_ and or xor xnor_ nand_ nor_ bfi_ bfrev_ brev_ "
     "pack_ sext_ cvt_u32_u16 cvt_i32_i16",
     FLOW_BITWISE, 0},
    {"lshl lshr ashr", FLOW_BITWISE, SECOND},
    {"bfe_", FLOW_BITWISE, SECOND | THIRD},
    {"alignb perm_", FLOW_BITWISE, THIRD},
    {"bitset", FLOW_BITWISE, FIRST},
    {"cmp_eq_ cmp_ne_ cmp_lg_ cmpx_eq_ cmpx_ne_ cmpk_eq_ cmpk_lg_", FLOW_EQUALITY, 0},
    {"cmp bitcmp min max med3_ bcnt mbcnt_ ff1_ ffbl_ ctz_ clz_ ffbh_u flbit_i32_b cvt_f32_ubyte",
     FLOW_ORDERED, 0},
};

/* Such a name has a float as its last type. Packing only moves its bits. */
static bool computes_floats(const char *stem)
{
    const char *type = strrchr(stem, '_');
    return type && type[1] == 'f' && !after_prefix(stem, "pack_");
}

struct data_flow flow_of_operation(const char *name)
{
    const char *stem = after_any_prefix(name, "v_pk_ v_dual_ v_s_ v_ s_");
    for (size_t i = 0; stem && !computes_floats(stem) && i < LENGTH(integer_rules); i++) {
        if (after_any_prefix(stem, integer_rules[i].prefixes))
            return (struct data_flow){
                .rule = integer_rules[i].rule,
                .steering = integer_rules[i].steering,
                .is_signed = after_any_prefix(stem, "cmp min max med3_") && strstr(stem, "_i"),
            };
    }
    return (struct data_flow){.rule = FLOW_MIXED};
}
