/* Translates loads, stores and atomics. Their names are regular, and are taken apart here. */
#include <stdio.h>

#include "check/shared.h"
#include "check/stats.h"
#include "isa/access.h"
#include "isa/vector.h"

/* What a name says. */
struct operation {
    enum space space;
    struct access access;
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

static bool parse_size(const char *name, struct access *access)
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
    struct access *access = &operation->access;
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
    access->bytes = access->atomic ? (uint8_t)access->atomic->bytes : 0;
    return access->atomic && !operation->pair_stride;
}

static bool parse_name(const char *name, struct operation *operation)
{
    static const char *const prefixes[SPACES] = {
        [GLOBAL] = "global_",   [FLAT] = "flat_",     [SHARED] = "ds_",
        [PRIVATE] = "scratch_", [BUFFER] = "buffer_", [SCALAR] = "s_",
    };
    for (enum space space = 0; space < SPACES; space++) {
        const char *rest = after_prefix(name, prefixes[space]);
        if (rest && (space != SCALAR || after_prefix(rest, "load_"))) {
            char verb[48];
            snprintf(verb, sizeof verb, "%s", rest);
            *operation = (struct operation){.space = space, .access.is_flat = space == FLAT};
            return parse_verb(verb, operation);
        }
    }
    return false;
}

static bool asks_for_old_value(struct emitter *e)
{
    const char *hint = modifier_text(e->instruction, "th");
    return has_modifier(e, "glc") || has_modifier(e, "sc0") || (hint && strstr(hint, "RETURN"));
}

/* Caches are not simulated. But a read that bypasses them is most likely waiting for a change. */
static bool bypasses_cache(struct emitter *e)
{
    static const char *const other_hints[] = {"slc", "dlc", "scc", "nt"};
    for (size_t i = 0; i < LENGTH(other_hints); i++)
        has_modifier(e, other_hints[i]);
    bool has_scope = has_modifier(e, "sc1") || has_modifier(e, "scope");
    return asks_for_old_value(e) || has_scope;
}

/* The checkers see each access in steps of their own, and so cost nothing when they are off. */
static void emit_access(struct emitter *e, enum space space, const struct step *access)
{
    step_function *steps[] = {
        machine.stats ? stats_step_for(space) : NULL,
        machine.check && space == SHARED ? shared_check : NULL,
        access_step(space, &access->access),
    };
    if (!steps[LENGTH(steps) - 1])
        refuse(e, "unknown instruction");
    for (size_t i = 0; i < LENGTH(steps); i++) {
        if (steps[i]) {
            struct step *step = emit(e, NULL);
            *step = *access;
            step->run = steps[i];
            step->pc = e->pc;
            step->access.window_slot = (uint8_t)(e->accesses % WINDOW_SLOTS);
        }
    }
    e->accesses++;
}

static place optional_scalar(struct emitter *e, const struct operand *operand, char type)
{
    return operand->kind == OPERAND_OFF ? constant_scalar(e, 0) : scalar_source(e, operand, type);
}

static place optional_vector(struct emitter *e, const struct operand *operand)
{
    return operand->kind == OPERAND_OFF ? constant_rows(e, 0) : vector_register(e, operand);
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
        step->src[2] = vector_register(e, data);
        if (operation->is_high)
            step->src[2] = emit_extract(e, step->src[2], half, false);
        if (!step->mask_dst)
            step->mask_dst = rows_after(step->src[2], step->access.bytes);
    }
    step->dst = result && !operation->is_d16 ? vector_register(e, result) : temporary_rows(e, 2);
    emit_access(e, operation->space, step);
    if (result && operation->is_d16)
        emit_insert(e, vector_register(e, result), half, step->dst, vector_register(e, result));
}

/* Operands: [result,] address, [data,] and but for flat ones a scalar base. */
static void translate_by_pointer(struct emitter *e, const struct operation *operation,
                                 struct step *step)
{
    enum direction direction = step->access.direction;
    bool has_base = operation->space != FLAT, has_data = direction != LOAD;
    bool has_result = e->instruction->operand_count > 1U + has_data + has_base;
    const struct operand *address = operand_at(e, has_result);
    const struct operand *base = has_base ? operand_at(e, has_result + 1U + has_data) : NULL;

    step->src[0] = optional_vector(e, address);
    step->src[1] = address->count == 2 ? step->src[0] + sizeof(row) : constant_rows(e, 0);
    step->src[3] = base ? optional_scalar(e, base, 'q') : constant_scalar(e, 0);
    step->access.polls = bypasses_cache(e) && direction != STORE;
    emit_transfer(e, operation, step, has_result ? operand_at(e, 0) : NULL,
                  has_data ? operand_at(e, has_result + 1U) : NULL);
}

/* Operands: data, index and offset, descriptor, scalar offset. */
static void translate_buffer(struct emitter *e, const struct operation *operation,
                             struct step *step)
{
    enum direction direction = step->access.direction;
    bool returns = direction == LOAD || (direction == ATOMIC && asks_for_old_value(e));
    step->src[0] = optional_vector(e, operand_at(e, 1));
    step->src[1] = scalar_destination(e, operand_at(e, 2));
    step->src[3] = scalar_source(e, operand_at(e, 3), 'b');
    step->access.has_index = has_modifier(e, "idxen");
    step->access.has_offset = has_modifier(e, "offen");
    step->access.polls = bypasses_cache(e) && direction != STORE;
    emit_transfer(e, operation, step, returns ? operand_at(e, 0) : NULL,
                  direction != LOAD ? operand_at(e, 0) : NULL);
}

static void translate_shared_pair(struct emitter *e, const struct operation *operation,
                                  struct step *step)
{
    unsigned bytes = step->access.bytes;
    bool loads = step->access.direction == LOAD;
    place result = loads ? vector_register(e, operand_at(e, 0)) : 0;
    place address = step->src[0] = vector_register(e, operand_at(e, loads));
    if (loads && address >= result && address < rows_after(result, bytes)) {
        step->src[0] = temporary_rows(e, 1);
        emit_move(e, step->src[0], address);
    }
    for (unsigned i = 0; i < 2; i++) {
        step->value = (uint64_t)modifier_number(e->instruction, i ? "offset1" : "offset0", 0) *
                      operation->pair_stride * bytes;
        if (loads)
            step->dst = rows_after(result, i * bytes);
        else
            step->src[2] = vector_register(e, operand_at(e, 1 + i));
        emit_access(e, SHARED, step);
    }
}

/* Operands: [result,] address, [data, [second]]. */
static void translate_shared(struct emitter *e, const struct operation *operation,
                             struct step *step)
{
    const struct access *access = &step->access;
    bool has_result = access->direction == LOAD || operation->returns;
    step->src[0] = vector_register(e, operand_at(e, has_result));
    if (access->atomic && access->atomic->has_second)
        step->mask_dst = vector_register(e, operand_at(e, has_result + 2U));
    emit_transfer(e, operation, step, has_result ? operand_at(e, 0) : NULL,
                  access->direction != LOAD ? operand_at(e, has_result + 1U) : NULL);
}

/* Operands: result, base, offset. */
static void translate_scalar_load(struct emitter *e, struct step *step)
{
    const struct operand *offset = operand_at(e, 2);
    bool is_constant = offset->kind == OPERAND_INTEGER;
    bypasses_cache(e);
    step->dst = scalar_destination(e, operand_at(e, 0));
    step->src[3] = scalar_source(e, operand_at(e, 1), 'q');
    step->src[0] = is_constant ? constant_scalar(e, 0) : scalar_source(e, offset, 'b');
    step->value += is_constant ? (uint64_t)offset->integer : 0;
    emit_access(e, SCALAR, step);
}

bool translate_memory(struct emitter *e)
{
    struct operation operation;
    if (!parse_name(e->instruction->name, &operation))
        return false;

    struct step step = {.access = operation.access,
                        .value = (uint64_t)modifier_number(e->instruction, "offset", 0)};
    if (operation.space == SCALAR)
        translate_scalar_load(e, &step);
    else if (operation.space == BUFFER)
        translate_buffer(e, &operation, &step);
    else if (operation.space != SHARED)
        translate_by_pointer(e, &operation, &step);
    else if (operation.pair_stride)
        translate_shared_pair(e, &operation, &step);
    else
        translate_shared(e, &operation, &step);
    return true;
}
