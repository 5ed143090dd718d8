/* Global, flat and scratch instructions. */
#include <stdio.h>

#include "access.h"

/* What is added to a base in shared or private memory must not be negative there, so lanes keep
 * this far from the start, and offsets this small. */
enum {
    MARGIN = 16,
};

static int32_t offset_limit(void)
{
    return rig.major >= 12 ? 1 << 23 : rig.major == 10 ? 1 << 11 : 1 << 12;
}

static void set_pointer(struct rig_registers *registers, unsigned lane, uint64_t pointer)
{
    registers->v[ADDRESS_VECTOR][lane] = (uint32_t)pointer;
    registers->v[ADDRESS_VECTOR + 1][lane] = (uint32_t)(pointer >> 32);
}

static void aim_pointers(const struct access_case *access, struct rig_registers *registers,
                         struct location *locations)
{
    static const uint64_t bases[] = {AREA_ADDRESS, FLAT_SHARED, FLAT_PRIVATE};
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        set_pointer(registers, lane,
                    bases[locations[lane].area] + locations[lane].offset - (int64_t)access->offset);
}

/* The lanes' part is unsigned. Near 2^32, rows of lanes must not wrap around with it. */
static void aim_from_base(const struct access_case *access, struct rig_registers *registers,
                          struct location *locations)
{
    uint32_t shift = random_below(&random_state, 2) ? -(uint32_t)AREA_BYTES : 0;
    rig_set_pair(&registers->s[ADDRESS_SCALAR],
                 (uint64_t)AREA_ADDRESS - shift - (int64_t)access->offset);
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        registers->v[ADDRESS_VECTOR][lane] = locations[lane].offset + shift;
}

FAMILY(global)
{
    int32_t limit = offset_limit();
    const struct addressing ways[] = {
        {"global", "v[2:3]", ", off", -limit, limit - 1, 0, AREA_BYTES, true, aim_pointers},
        {"global", "v2", ", s[4:5]", -limit, limit - 1, 0, AREA_BYTES, true, aim_from_base},
    };
    if (rig.major >= 9)
        test_accesses(ways, LENGTH(ways));
}

/* Sends all lanes to shared memory, all to private memory, or each to any space. The hardware has
 * no atomics on private memory. */
static void aim_at_apertures(const struct access_case *access, struct rig_registers *registers,
                             struct location *locations)
{
    unsigned areas = access->operation->effect == UPDATES ? IN_PRIVATE : IN_PRIVATE + 1;
    enum area common = random_below(&random_state, areas);
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        locations[lane].area = common == IN_GLOBAL ? random_below(&random_state, areas) : common;
    aim_pointers(access, registers, locations);
}

FAMILY(flat)
{
    /* gfx8 has no offset, and LLVM knows that of gfx101x to be broken. */
    bool has_offset = rig.major >= 9 && !(rig.major == 10 && rig.minor == 1);
    int32_t highest = has_offset ? offset_limit() - 1 : 0;
    int32_t lowest = rig.major >= 12 ? -offset_limit() : 0;
    const struct addressing ways[] = {
        {"flat", "v[2:3]", "", lowest, highest, 0, AREA_BYTES, true, aim_pointers},
        {"flat", "v[2:3]", "", lowest, MIN(highest, MARGIN), MARGIN, RIG_MAX_PRIVATE_BYTES, true,
         aim_at_apertures},
    };
    test_accesses(ways, LENGTH(ways));
}

static void aim_scratch(const struct access_case *access, struct rig_registers *registers,
                        struct location *locations)
{
    bool has_vector = strcmp(access->addressing->before_data, "off") != 0;
    bool has_scalar = strcmp(access->addressing->after_data, ", off") != 0;
    uint32_t rest = locations[0].offset - (uint32_t)access->offset;
    uint32_t scalar = !has_scalar ? 0 : !has_vector ? rest : access->offset ? 0 : MARGIN;
    registers->s[ADDRESS_SCALAR] = scalar;
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        locations[lane].area = IN_PRIVATE;
        if (has_vector)
            registers->v[ADDRESS_VECTOR][lane] = locations[lane].offset - scalar - access->offset;
        else
            locations[lane].offset = scalar + (uint32_t)access->offset;
    }
}

FAMILY(scratch)
{
    const uint32_t end = RIG_MAX_PRIVATE_BYTES;
    int32_t lowest = -offset_limit();
    const struct addressing ways[] = {
        {"scratch", "v2", ", off", lowest, MARGIN, MARGIN, end, false, aim_scratch},
        {"scratch", "off", ", s4", lowest, MARGIN, MARGIN, end, false, aim_scratch},
        {"scratch", "off", ", off", 2, (int32_t)end - 16, 0, end, false, aim_scratch},
        {"scratch", "v2", ", s4", lowest, MARGIN, MARGIN, end, false, aim_scratch},
    };
    if (rig.major >= 11 || is_gfx94x())
        test_accesses(ways, 4);
    else if (rig.major >= 9)
        test_accesses(ways, rig.major == 10 && rig.minor == 3 ? 3 : 2);
}

/* Lanes lie side by side, and only the last does something wrong. */
FAMILY(pointer_faults)
{
    static const struct {
        const char *text;
        unsigned bytes;
        uint64_t last_lane;
        const char *message;
    } cases[] = {
        {"flat_load_ubyte v8, v[2:3]", 1, AREA_ADDRESS + AREA_BYTES, "read of 1 byte"},
        {"flat_load_dword v8, v[2:3]", 4, AREA_ADDRESS + AREA_BYTES - 3, "read of 4 bytes"},
        {"flat_store_dwordx2 v[2:3], v[8:9]", 8, AREA_ADDRESS + AREA_BYTES - 4, "write of 8 bytes"},
        {"flat_load_dwordx4 v[8:11], v[2:3]", 16, AREA_ADDRESS + AREA_BYTES, "read of 16 bytes"},
        {"flat_store_dword v[2:3], v8", 0, RIG_CODE_ADDRESS, "write of 4 bytes"},
        {"flat_atomic_add v[2:3], v8", 0, RIG_CODE_ADDRESS, "atomic of 4 bytes"},
        {"flat_atomic_add v[2:3], v8", 0, AREA_ADDRESS + 2, "not a multiple of 4"},
        {"flat_atomic_add_x2 v[2:3], v[8:9]", 0, AREA_ADDRESS + 4, "not a multiple of 8"},
        {"flat_load_dwordx2 v[8:9], v[2:3]", 0, FLAT_PRIVATE + RIG_MAX_PRIVATE_BYTES - 4,
         "private"},
        {"flat_store_byte v[2:3], v8", 0, FLAT_PRIVATE + RIG_MAX_PRIVATE_BYTES, "private"},
    };
    struct snippets batch = {0};
    for (size_t i = 0; i < LENGTH(cases); i++)
        snippets_add(&batch, "%s", cases[i].text);
    snippets_assemble(&batch);
    rig.private_bytes = RIG_MAX_PRIVATE_BYTES;
    for (size_t i = 0; i < LENGTH(cases); i++) {
        struct rig_registers before;
        fill_registers(&before);
        for (unsigned lane = 0; lane < rig.lanes; lane++)
            set_pointer(&before, lane,
                        cases[i].last_lane - (rig.lanes - 1 - lane) * cases[i].bytes);
        expect_stop(&batch.items[i], &before, cases[i].message);
    }
    snippets_free(&batch);
}

FAMILY(locking_host)
{
    static const struct addressing way = {
        "flat", "v[2:3]", "", 0, 0, 0, AREA_BYTES, false, aim_pointers,
    };
    rig.locks_quads = true;
    test_accesses(&way, 1);
}

/* The other families run with ECC on, where a d16 load clears the other half of its register. */
FAMILY(without_ecc)
{
    static const struct addressing way = {
        "flat", "v[2:3]", "", 0, 0, MARGIN, RIG_MAX_PRIVATE_BYTES, false, aim_at_apertures,
    };
    char target[32];
    snprintf(target, sizeof target, "%s:sramecc-", rig.target);
    if (rig.major == 9 && rig_select(target, rig.lanes))
        test_accesses(&way, 1);
}
