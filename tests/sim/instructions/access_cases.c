/* Makes cases of memory instructions, and compares all registers and memory with the model's. */
#include <stdio.h>
#include <stdlib.h>

#include "access.h"
#include "access_watch.h"

enum {
    DATA_VECTOR = 8,
    RESULT_VECTOR = 16,
    ROW_LANES = 16,
};

/* The simulator has short cuts for rows of lanes that lie side by side or at one address. */
enum pattern {
    SIDE_BY_SIDE,
    UP_TO_THE_END,
    ONE_ADDRESS,
    ROWS_WITH_A_STRAY,
    SCATTERED,
    UNALIGNED,
    PATTERNS,
};

static const char *const pattern_names[PATTERNS] = {
    "side by side", "up to the end", "one address", "rows with a stray", "scattered", "unaligned",
};

void fill_state(struct state *state)
{
    fill_registers(&state->registers);
    uint64_t noise = random_next(&random_state);
    for (size_t i = offsetof(struct state, global); i < sizeof *state; i += sizeof noise) {
        noise = noise * 0x5851f42d4c957f2d + 1;
        memcpy((char *)state + i, &noise, sizeof noise);
    }
    state->registers.s[RIG_M0] = UINT32_MAX; /* on gfx8, the limit of shared memory */
}

static bool expect_bytes(const struct snippet *snippet, const char *note, const char *area,
                         const void *expected, const void *actual, size_t size)
{
    if (memcmp(expected, actual, size) == 0)
        return true;
    const uint8_t *wanted = expected, *found = actual;
    size_t i = 0;
    while (wanted[i] == found[i])
        i++;
    return expect(false, "%s (%s): %s byte %zu is %#x, not %#x", snippet->text, note, area, i,
                  found[i], wanted[i]);
}

static bool expect_loaded_state(const struct snippet *snippet, const struct state *before,
                                const struct state *after, const char *note)
{
    struct rig_registers actual = before->registers;
    rig.shared_bytes = sizeof before->shared;
    rig.private_bytes = RIG_MAX_PRIVATE_BYTES;
    memcpy(rig.data + AREA_START, before->global, sizeof before->global);
    memcpy(rig.shared, before->shared, sizeof before->shared);
    memcpy(rig.private_memory, before->private_memory, sizeof before->private_memory);

    const char *fault = snippet->error ? snippet->error : rig_run(&actual);
    if (!fault)
        fault = first_difference(&after->registers, &actual);
    if (fault)
        return expect(false, "%s (%s): %s", snippet->text, note, fault);
    return expect_bytes(snippet, note, "global", after->global, rig.data + AREA_START,
                        sizeof after->global) &&
           expect_bytes(snippet, note, "shared", after->shared, rig.shared, sizeof after->shared) &&
           expect_bytes(snippet, note, "private", after->private_memory, rig.private_memory,
                        sizeof after->private_memory) &&
           expect(true, "%s", note);
}

bool expect_state(const struct snippet *snippet, const struct state *before,
                  const struct state *after, const char *note)
{
    if (!snippet->error)
        rig_load(snippet->words, snippet->word_count);
    return expect_loaded_state(snippet, before, after, note);
}

static bool is_shared(const struct addressing *addressing)
{
    return strcmp(addressing->prefix, "ds") == 0;
}

static bool is_buffer(const struct addressing *addressing)
{
    return strcmp(addressing->prefix, "buffer") == 0;
}

static bool has_result(const struct access_case *access)
{
    return access->operation->effect == LOADS || access->returns;
}

static unsigned words_of(const struct memory_operation *operation)
{
    return howmany(operation->bytes, 4);
}

static void print_registers(FILE *text, const struct access_case *access, unsigned first,
                            unsigned count, const char *before, const char *after)
{
    fprintf(text, "%s%c[%u:%u]%s", before, access->uses_accumulators ? 'a' : 'v', first,
            first + count - 1, after);
}

static void print_mnemonic(FILE *text, const struct access_case *access)
{
    bool shared = is_shared(access->addressing);
    const char *name = operation_name(access->operation, shared), *type = strrchr(name, '_');
    if (shared && access->returns)
        fprintf(text, "ds_%.*s_rtn%s ", (int)(type - name), name, type);
    else
        fprintf(text, "%s_%s%s ", access->addressing->prefix,
                access->operation->effect == UPDATES && !shared ? "atomic_" : "", name);
}

static void print_operands(FILE *text, const struct access_case *access)
{
    const struct addressing *addressing = access->addressing;
    const struct memory_operation *operation = access->operation;
    unsigned words = words_of(operation), data_words = words * (1 + operation->has_second);
    if (is_buffer(addressing))
        print_registers(text, access, has_result(access) ? access->result : DATA_VECTOR, data_words,
                        "", ", ");
    else if (has_result(access))
        print_registers(text, access, access->result, words, "", ", ");
    fputs(addressing->before_data, text);
    if (operation->effect != LOADS && !is_buffer(addressing)) {
        unsigned each = is_shared(addressing) ? words : data_words;
        for (unsigned word = 0; word < data_words; word += each)
            print_registers(text, access, DATA_VECTOR + word, each, ", ", "");
    }
    fputs(addressing->after_data, text);
    if (access->offset)
        fprintf(text, " offset:%d", access->offset);
}

static void print_at_random(FILE *text, const char *modifier)
{
    if (random_below(&random_state, 2))
        fputs(modifier, text);
}

/* None may change a result, except that the first makes an atomic return the old value. */
static void print_cache_hints(FILE *text, const struct access_case *access)
{
    static const char *const gfx12_hints[] = {" th:TH_LOAD_NT", " th:TH_STORE_HT",
                                              " th:TH_ATOMIC_NT"};
    bool is_atomic = access->operation->effect == UPDATES;
    const char *first = rig.major >= 12 ? gfx12_hints[access->operation->effect]
                        : is_gfx94x()   ? " sc0"
                                        : " glc";
    if (access->returns && rig.major >= 12)
        first = random_below(&random_state, 2) ? " th:TH_ATOMIC_RETURN" : " th:TH_ATOMIC_NT_RETURN";
    if (access->returns)
        fputs(first, text);
    else if (!is_atomic || rig.major >= 12)
        print_at_random(text, first);

    print_at_random(text, rig.major >= 12 ? " scope:SCOPE_DEV" : is_gfx94x() ? " nt" : " slc");
    if (is_gfx94x())
        print_at_random(text, " sc1");
    if ((rig.major == 10 || rig.major == 11) && !is_atomic)
        print_at_random(text, " dlc");
}

static void add_snippet(struct snippets *batch, const struct access_case *access)
{
    char buffer[160];
    FILE *text = fmemopen(buffer, sizeof buffer, "w");
    print_mnemonic(text, access);
    print_operands(text, access);
    if (!is_shared(access->addressing))
        print_cache_hints(text, access);
    fclose(text);
    snippets_add(batch, "%s", buffer);
}

static struct access_case make_case(const struct memory_operation *operation,
                                    const struct addressing *addressing, bool returns)
{
    const int32_t offsets[] = {0, addressing->lowest_offset, addressing->highest_offset};
    /* LLVM 22 cannot assemble some float atomics on accumulators. */
    bool may_use_accumulators = is_cdna2_or_later() && !strchr("fh", operation->type);
    struct access_case access = {
        .operation = operation,
        .addressing = addressing,
        .offset = offsets[random_below(&random_state, LENGTH(offsets))],
        .returns = returns,
        .uses_accumulators = may_use_accumulators && random_below(&random_state, 4) == 0,
        .result = random_below(&random_state, 2) ? RESULT_VECTOR : ADDRESS_VECTOR,
    };
    if (returns && (is_buffer(addressing) || random_below(&random_state, 3) == 0))
        access.result = DATA_VECTOR;
    return access;
}

static void place_lanes(const struct access_case *access, enum pattern pattern,
                        struct location *locations)
{
    const struct addressing *addressing = access->addressing;
    unsigned bytes = access->operation->bytes;
    unsigned slots = (addressing->end_byte - addressing->first_byte) / bytes - 1;
    unsigned first = random_below(&random_state, slots), stray = random_below(&random_state, 64);
    unsigned skew = 1 + random_below(&random_state, bytes);
    bool is_even = random_below(&random_state, 2);
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        unsigned row_start = 2 * ROW_LANES * (3 - lane / ROW_LANES);
        unsigned slot = pattern == ONE_ADDRESS ? first : first / 2 + lane;
        if (pattern == ROWS_WITH_A_STRAY)
            slot = row_start + (lane == stray ? ROW_LANES : lane % ROW_LANES);
        if (pattern == SCATTERED || (pattern == UNALIGNED && !is_even))
            slot = random_below(&random_state, slots);
        uint32_t offset = addressing->first_byte + slot % slots * bytes;
        if (pattern == UNALIGNED && access->operation->effect != UPDATES)
            offset += skew;
        if (pattern == UP_TO_THE_END)
            offset = addressing->end_byte - ((rig.lanes - 1 - lane) % slots + 1) * bytes;
        locations[lane] = (struct location){.offset = offset, .in_range = bytes};
    }
}

static uint64_t pick_active_lanes(void)
{
    uint64_t noise = random_next(&random_state);
    const uint64_t masks[] = {
        UINT64_MAX, UINT64_MAX, UINT64_MAX, UINT64_MAX, noise, noise, ~(UINT64_C(1) << noise % 64),
        0,
    };
    return masks[random_below(&random_state, LENGTH(masks))] & rig_all_lanes();
}

static struct operand_rows rows_in(struct state *state, const struct access_case *access)
{
    uint32_t(*file)[RIG_MAX_LANES] =
        access->uses_accumulators ? state->registers.a : state->registers.v;
    return (struct operand_rows){has_result(access) ? file + access->result : NULL,
                                 file + DATA_VECTOR,
                                 file + DATA_VECTOR + words_of(access->operation)};
}

static void plant_atomic_operands(struct state *state, const struct access_case *access,
                                  const struct location *locations)
{
    struct operand_rows rows = rows_in(state, access);
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        uint64_t old = atomic_operand(access->operation), data = atomic_operand(access->operation);
        uint64_t second = atomic_operand(access->operation);
        memcpy(bytes_at(state, lane, locations[lane]), &old, locations[lane].in_range);
        for (unsigned word = 0; word < words_of(access->operation); word++) {
            rows.data[word][lane] = (uint32_t)(data >> 32 * word);
            rows.second[word][lane] = (uint32_t)(second >> 32 * word);
        }
    }
}

/* Which of several stores to one place wins is not defined, so they store the same. */
static void agree_on_data(struct state *state, const struct access_case *access,
                          const struct location *locations)
{
    struct operand_rows rows = rows_in(state, access);
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        unsigned first = 0;
        while (locations[first].offset != locations[lane].offset ||
               locations[first].area != locations[lane].area)
            first++;
        for (unsigned word = 0; word < 4 && locations[lane].area != IN_PRIVATE; word++)
            rows.data[word][lane] = rows.data[word][first];
    }
}

/* A lane outside shared memory is shown all the same, so that it can be reported. */
static bool is_shown_rightly(struct shown_access shown, struct location location)
{
    if (location.in_range == 0)
        return location.area == IN_SHARED
                   ? shown.is_shared && shown.address + shown.bytes > AREA_BYTES
                   : shown.times == 0;
    return shown.times == 1 && shown.is_shared == (location.area == IN_SHARED) &&
           shown.is_private == (location.area == IN_PRIVATE) && shown.bytes == location.in_range &&
           shown.address == location.offset + (location.area == IN_GLOBAL ? AREA_ADDRESS : 0);
}

void expect_shown(const struct snippet *snippet, uint64_t lanes, const struct location *locations)
{
    uint64_t wrong = 0;
    for (unsigned lane = 0; lane < rig.lanes; lane++) {
        struct location location = lanes >> lane & 1 ? locations[lane] : (struct location){0};
        wrong |= (uint64_t)!is_shown_rightly(take_shown_access(lane), location) << lane;
    }
    if (wrong)
        expect(false, "%s: checkers are shown lanes %#jx wrongly", snippet->text, (uintmax_t)wrong);
}

/* Atomics that collide take their turns in order. The hardware may choose any. */
static void run_pattern(const struct snippet *snippet, const struct access_case *access,
                        enum pattern pattern)
{
    static struct state before, after;
    struct location locations[RIG_MAX_LANES];
    uint64_t active = pick_active_lanes();
    fill_state(&before);
    rig_set_pair(&before.registers.s[RIG_EXEC], active);
    place_lanes(access, pattern, locations);
    access->addressing->aim(access, &before.registers, locations);
    if (access->operation->effect == STORES)
        agree_on_data(&before, access, locations);
    if (access->operation->effect == UPDATES) {
        plant_atomic_operands(&before, access, locations);
        before.registers.mode ^= random_below(&random_state, 256); /* rounding and denormals */
    }
    /* An inactive lane's address must not matter. */
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        if (!(active >> lane & 1) && pattern % 2)
            before.registers.v[ADDRESS_VECTOR][lane] ^= 0x40000001;

    after = before;
    for (unsigned lane = 0; lane < rig.lanes; lane++)
        if (active >> lane & 1)
            model_access(&after, access->operation, rows_in(&after, access), lane, locations[lane]);
    expect_loaded_state(snippet, &before, &after, pattern_names[pattern]);
    expect_shown(snippet, active, locations);
}

static bool is_possible(const struct memory_operation *operation,
                        const struct addressing *addressing, bool returns)
{
    if (!operation_name(operation, is_shared(addressing)))
        return false;
    if (operation->effect != UPDATES)
        return !returns;
    return addressing->has_atomics && atomic_has_form(operation, is_shared(addressing), returns);
}

void test_accesses(const struct addressing *ways, size_t count)
{
    struct snippets batch = {0};
    size_t case_count = 0;
    struct access_case *cases = calloc(2 * memory_operation_count * count, sizeof *cases);
    for (size_t i = 0; i < 2 * memory_operation_count; i++) {
        for (size_t way = 0; way < count; way++) {
            if (is_possible(&memory_operations[i / 2], &ways[way], i % 2)) {
                cases[case_count] = make_case(&memory_operations[i / 2], &ways[way], i % 2);
                add_snippet(&batch, &cases[case_count++]);
            }
        }
    }
    snippets_assemble(&batch);
    watch_accesses(true);
    for (size_t i = 0; i < case_count; i++) {
        const struct snippet *snippet = &batch.items[i];
        if (target_lacks(snippet))
            continue;
        if (!snippet->error)
            rig_load(snippet->words, snippet->word_count);
        for (enum pattern pattern = 0; pattern < PATTERNS; pattern++)
            run_pattern(snippet, &cases[i], pattern);
    }
    watch_accesses(false);
    free(cases);
    snippets_free(&batch);
}
