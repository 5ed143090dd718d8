/* Translates loads, stores and atomics. Their names are regular, and are taken apart here. */
#include <stdio.h>

#include "isa/access.h"
#include "isa/ordering.h"
#include "isa/vector.h"

/* What a name says. */
struct operation {
    struct access_type access;
    bool is_d16, is_high; /* the data is half of a register */
    bool returns;
    unsigned pair_stride; /* for two accesses in one: the unit of their offsets, in elements */
};

static bool remove_part(char *name, const char *part)
{
    char *found = strstr(name, part);
    if (found)
        memmove(found, found + strlen(part), strlen(found + strlen(part)) + 1);
    return found;
}

static bool parse_size(const char *name, struct access_type *access)
{
    static const struct {
        const char *names;
        uint8_t bytes;
        bool is_signed;
    } sizes[] = {
        {"byte ubyte b8 u8", 1, false}, {"sbyte i8", 1, true},
        {"sshort i16", 2, true},        {"short ushort b16 u16", 2, false},
        {"dword b32", 4, false},        {"dwordx2 b64", 8, false},
        {"dwordx3 b96", 12, false},     {"dwordx4 b128", 16, false},
        {"dwordx8 b256", 32, false},    {"dwordx16 b512", 64, false},
    };
    for (size_t i = 0; i < LENGTH(sizes); i++) {
        if (names_include(sizes[i].names, name)) {
            access->bytes = sizes[i].bytes;
            access->is_signed = sizes[i].is_signed;
            return true;
        }
    }
    return false;
}

static bool parse_verb(char *name, struct operation *operation)
{
    struct access_type *access = &operation->access;
    operation->is_high = remove_part(name, "_d16_hi");
    operation->is_d16 = operation->is_high || remove_part(name, "_d16");
    operation->returns = remove_part(name, "_rtn");
    if (remove_part(name, "2st64") || remove_part(name, "_2addr_stride64"))
        operation->pair_stride = 64;
    else if (remove_part(name, "_2addr"))
        operation->pair_stride = 1;

    const char *rest;
    if ((rest = after_prefix(name, "load")) || (rest = after_prefix(name, "read"))) {
        access->direction = LOAD;
    } else if ((rest = after_prefix(name, "store")) || (rest = after_prefix(name, "write"))) {
        access->direction = STORE;
    }
    if (rest && *rest == '2') {
        operation->pair_stride = 1;
        rest++;
    }
    if (rest && *rest == '_')
        return parse_size(rest + 1, access);

    remove_part(name, "atomic_");
    access->direction = ATOMIC;
    access->atomic = find_atomic(name);
    if (access->atomic)
        describe_atomic(access);
    return access->atomic && !operation->pair_stride;
}

static bool parse_name(const char *name, struct operation *operation)
{
    static const char *const prefixes[ADDRESSINGS] = {
        [VIA_GLOBAL] = "global_",   [VIA_FLAT] = "flat_",     [VIA_SHARED] = "ds_",
        [VIA_SCRATCH] = "scratch_", [VIA_BUFFER] = "buffer_", [VIA_SCALAR] = "s_",
    };
    for (enum addressing way = 0; way < ADDRESSINGS; way++) {
        const char *rest = after_prefix(name, prefixes[way]);
        if (rest && (way != VIA_SCALAR || after_prefix(rest, "load_"))) {
            char verb[48];
            snprintf(verb, sizeof verb, "%s", rest);
            *operation = (struct operation){.access = {.addressing = way,
                                                       .is_flat = way == VIA_FLAT,
                                                       .is_scalar = way == VIA_SCALAR}};
            return parse_verb(verb, operation);
        }
    }
    return false;
}

static bool asks_for_old_value(struct emitter *e)
{
    const char *hint = claim_text(e->instruction, "th");
    return claim_flag(e->instruction, "glc") || claim_flag(e->instruction, "sc0") ||
           (hint && strstr(hint, "RETURN"));
}

/* Sends each lane that would reach past M0 out of shared memory. */
static STEP(limit_by_m0)
{
    const uint32_t *from = words_at(wave, step->src[0]);
    uint32_t *to = words_at(wave, step->dst), offset = (uint32_t)step->given.offset;
    for (unsigned lane = 0; lane < wave->lanes; lane++) {
        uint64_t end = (uint64_t)(from[lane] + offset) + step->access.bytes;
        to[lane] = end > wave->s[SLOT_M0] && end <= MAX_SHARED_BYTES ? MAX_SHARED_BYTES - offset
                                                                     : from[lane];
    }
    return proceed(wave, step);
}

/* Leaves out a buffer's descriptor. */
static struct data_flow flow_of_address(const struct access_type *access)
{
    static const struct data_flow flows[ADDRESSINGS] = {
        [VIA_GLOBAL] = {.source_words = {[LANE_ADDRESS] = 1, [LANE_ADDRESS_HIGH] = 1, [BASE] = 2}},
        [VIA_FLAT] = {.source_words = {[LANE_ADDRESS] = 1, [LANE_ADDRESS_HIGH] = 1}},
        [VIA_SHARED] = {.source_words = {[LANE_ADDRESS] = 1}},
        [VIA_SCRATCH] = {.source_words = {[LANE_ADDRESS] = 1, [BASE] = 1}},
        [VIA_BUFFER] = {.source_words = {[LANE_ADDRESS] = 1, [BASE] = 1}},
        [VIA_SCALAR] = {.source_words = {[SCALAR_OFFSET] = 1, [BASE] = 2}},
    };
    struct data_flow flow = flows[access->addressing];
    flow.rule = FLOW_ACCESS;
    return flow;
}

static void emit_access(struct emitter *e, struct step access)
{
    if (access.access.addressing == VIA_SHARED && target_has(e->target, SHARED_LIMIT_IN_M0)) {
        note_read(e, SLOT_M0, 1);
        access.src[LANE_ADDRESS] =
            emit_unary(e, limit_by_m0, access.src[LANE_ADDRESS], access.given);
        last_step(e)->access = access.access;
    }
    access.pc = e->pc;
    access.flow = flow_of_address(&access.access);
    access.access.mapping_slot = (uint8_t)(e->accesses++ % MAPPING_SLOTS);

    step_function *steps[] = {showing_step(&access.access), access_step(&access.access),
                              following_step(&access.access)};
    if (!steps[1])
        refuse(e, "unknown instruction");
    for (size_t i = 0; i < LENGTH(steps); i++) {
        access.run = steps[i];
        if (access.run) {
            *emit(e, NULL) = access;
            access.flow = (struct data_flow){.is_repeat = true};
        }
    }
}

/* A read that bypasses a cache, or an atomic that returns, is most likely waiting for a change. */
static void claim_policy(struct emitter *e, struct access_type *access)
{
    claim_cache_policy(e, access);
    bool has_scope = access->cache_bits & CACHE_SC1 || claim_flag(e->instruction, "scope");
    access->polls = access->direction != STORE && (has_scope || asks_for_old_value(e));
}

static place optional_scalar(struct emitter *e, const struct operand *operand, char type)
{
    return operand->kind == OPERAND_OFF ? constant_scalar(e, 0) : scalar_source(e, operand, type);
}

static place optional_vector(struct emitter *e, const struct operand *operand)
{
    return operand->kind == OPERAND_OFF ? constant_rows(e, 0) : vector_read(e, operand);
}

static place rows_after(place rows, unsigned bytes)
{
    return rows + bytes / 4 * sizeof(row);
}

/* Completes a step whose address is set. The result and the data may each be absent. */
static void emit_transfer(struct emitter *e, const struct operation *operation, struct step *step,
                          const struct operand *result, const struct operand *data)
{
    struct field half = half_field(operation->is_high);
    if (data) {
        step->src[DATA] = vector_read(e, data);
        if (operation->is_high)
            step->src[DATA] = emit_extract(e, step->src[DATA], half, false);
        if (!step->second_data)
            step->second_data = rows_after(step->src[DATA], step->access.bytes);
    }
    step->dst = result && !operation->is_d16 ? vector_written(e, result) : temporary_rows(e, 2);
    note_counters(e, &step->access, result);
    if (step->access.atomic && step->access.atomic->flushing)
        note_read(e, SLOT_MODE, 1);
    emit_access(e, *step);
    if (result && operation->is_d16) {
        /* A check code covers a whole register, so with ECC the other half is cleared. */
        bool clears = target_has(e->target, ECC_REGISTERS) && e->target->sramecc;
        place to = vector_written(e, result);
        e->effects.loads_half_register = true;
        emit_insert(e, to, half, step->dst, clears ? constant_rows(e, 0) : to);
    }
}

/* Operands: [result,] address, [data,] and but for flat ones a scalar base. */
static void translate_by_pointer(struct emitter *e, const struct operation *operation,
                                 struct step *step)
{
    enum direction direction = step->access.direction;
    bool has_base = !step->access.is_flat, has_data = direction != LOAD;
    bool has_result = e->instruction->operand_count > 1U + has_data + has_base;
    const struct operand *address = operand_at(e, has_result);
    const struct operand *base = has_base ? operand_at(e, has_result + 1U + has_data) : NULL;

    step->src[LANE_ADDRESS] = optional_vector(e, address);
    step->src[LANE_ADDRESS_HIGH] =
        address->count == 2 ? step->src[LANE_ADDRESS] + sizeof(row) : constant_rows(e, 0);
    step->src[BASE] = base ? optional_scalar(e, base, 'q') : constant_scalar(e, 0);
    claim_policy(e, &step->access);
    emit_transfer(e, operation, step, has_result ? operand_at(e, 0) : NULL,
                  has_data ? operand_at(e, has_result + 1U) : NULL);
}

/* Operands: data, index and offset, descriptor, scalar offset. */
static void translate_buffer(struct emitter *e, const struct operation *operation,
                             struct step *step)
{
    enum direction direction = step->access.direction;
    bool returns = direction == LOAD || (direction == ATOMIC && asks_for_old_value(e));
    step->src[LANE_ADDRESS] = optional_vector(e, operand_at(e, 1));
    if (operand_at(e, 2)->kind != OPERAND_SCALAR)
        refuse(e, "unknown operand");
    step->src[DESCRIPTOR] = scalar_source(e, operand_at(e, 2), 'q');
    step->src[BASE] = scalar_source(e, operand_at(e, 3), 'b');
    step->access.has_index = claim_flag(e->instruction, "idxen");
    step->access.has_offset = claim_flag(e->instruction, "offen");
    claim_policy(e, &step->access);
    emit_transfer(e, operation, step, returns ? operand_at(e, 0) : NULL,
                  direction != LOAD ? operand_at(e, 0) : NULL);
}

static void translate_shared_pair(struct emitter *e, const struct operation *operation,
                                  struct step *step)
{
    unsigned bytes = step->access.bytes;
    bool loads = step->access.direction == LOAD;
    place result = loads ? vector_written(e, operand_at(e, 0)) : 0;
    note_shared_counter(e);
    place address = step->src[LANE_ADDRESS] = vector_read(e, operand_at(e, loads));
    if (loads && address >= result && address < rows_after(result, bytes)) {
        step->src[LANE_ADDRESS] = temporary_rows(e, 1);
        emit_move(e, step->src[LANE_ADDRESS], address);
    }
    const int64_t offsets[] = {claim_number(e->instruction, "offset0", 0),
                               claim_number(e->instruction, "offset1", 0)};
    /* With equal offsets the manuals' text stores only the first operand, unlike their pseudocode.
     */
    for (unsigned i = 0; i < (loads || offsets[0] != offsets[1] ? 2 : 1); i++) {
        step->given.offset = (uint64_t)offsets[i] * operation->pair_stride * bytes;
        if (loads)
            step->dst = rows_after(result, i * bytes);
        else
            step->src[DATA] = vector_read(e, operand_at(e, 1 + i));
        emit_access(e, *step);
    }
}

/* Operands: [result,] address, [data, [second]]. */
static void translate_shared(struct emitter *e, const struct operation *operation,
                             struct step *step)
{
    const struct access_type *access = &step->access;
    bool has_result = access->direction == LOAD || operation->returns;
    step->src[LANE_ADDRESS] = vector_read(e, operand_at(e, has_result));
    if (access->atomic && access->atomic->has_second)
        step->second_data = vector_read(e, operand_at(e, has_result + 2U));
    emit_transfer(e, operation, step, has_result ? operand_at(e, 0) : NULL,
                  access->direction != LOAD ? operand_at(e, has_result + 1U) : NULL);
}

/* Operands: result, base, offset. */
static void translate_scalar_load(struct emitter *e, struct step *step)
{
    const struct operand *offset = operand_at(e, 2);
    bool is_constant = offset->kind == OPERAND_INTEGER;
    claim_cache_policy(e, &step->access);
    note_counters(e, &step->access, true);
    step->dst = scalar_destination(e, operand_at(e, 0));
    step->src[BASE] = scalar_source(e, operand_at(e, 1), 'q');
    step->src[SCALAR_OFFSET] = is_constant ? constant_scalar(e, 0) : scalar_source(e, offset, 'b');
    step->given.offset += is_constant ? (uint64_t)offset->integer : 0;
    emit_access(e, *step);
}

bool translate_memory(struct emitter *e)
{
    struct operation operation;
    if (!parse_name(e->instruction->name, &operation))
        return false;

    struct step step = {.access = operation.access,
                        .given.offset = (uint64_t)claim_number(e->instruction, "offset", 0)};
    if (step.access.addressing == VIA_SCALAR)
        translate_scalar_load(e, &step);
    else if (step.access.addressing == VIA_BUFFER)
        translate_buffer(e, &operation, &step);
    else if (step.access.addressing != VIA_SHARED)
        translate_by_pointer(e, &operation, &step);
    else if (operation.pair_stride)
        translate_shared_pair(e, &operation, &step);
    else
        translate_shared(e, &operation, &step);
    return true;
}
