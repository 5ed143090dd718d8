/* For most integer operations the step itself says which bits of its result are undefined: it is
 * tried with the undefined bits of each source all clear and all set, and the results compared. */
#include "check/undefined/registers.h"

enum {
    MASK_SOURCE = 3,
    OLD_RESULT = FLOW_SOURCES,
    OLD_SCC,
    INPUTS,
};

struct input {
    place where;
    unsigned words;
    bool is_condition; /* a lane mask or SCC */
    bool steers;
    uint64_t tainted_lanes;
    uint64_t spoilt_lanes; /* of the result, as far as this input is seen to be the cause */
};

/* The values that a step gives, or which of their bits are undefined. A scalar is lane 0. */
struct outcome {
    row words[2];
    uint64_t mask;
    uint32_t scc;
};

struct operation {
    struct register_shadow *shadow;
    struct wave *wave, *trial;
    const struct step *step;
    uint64_t lanes;
    unsigned count; /* of the inputs that have a taint */
    struct input inputs[INPUTS];
};

static bool writes_mask(const struct step *step)
{
    return step->mask_dst;
}

static bool crosses_lanes(const struct step *step)
{
    return step->flow.ignores_exec || is_scalar(step->dst);
}

INLINE void add_input(struct operation *operation, unsigned index, place where, unsigned words)
{
    const struct step *step = operation->step;
    uint64_t lanes = index == MASK_SOURCE ? mask_taint(operation->shadow, where, words)
                                          : tainted_lanes(operation->shadow, where, words);
    if (!crosses_lanes(step))
        lanes &= operation->lanes;
    if (lanes)
        operation->inputs[operation->count++] = (struct input){
            .where = where,
            .words = words,
            .is_condition = index == MASK_SOURCE || index == OLD_SCC,
            .steers = step->flow.steering >> index & 1,
            .tainted_lanes = lanes,
        };
}

static STEP(end_trial)
{
    (void)wave, (void)step;
    return NULL;
}

static void copy_rows(struct wave *trial, struct wave *wave, place where, unsigned words)
{
    for (unsigned word = 0; word < words && is_row(where); word++)
        memcpy(words_at(trial, where) + word * MAX_LANES, words_at(wave, where) + word * MAX_LANES,
               sizeof(row));
}

static void prepare_trial(struct wave *trial, struct wave *wave, const struct step *step)
{
    trial->lanes = wave->lanes;
    memcpy(trial->s, wave->s, sizeof wave->s);
    copy_rows(trial, wave, step->dst, step->flow.result_words);
    for (unsigned i = 0; i < FLOW_SOURCES; i++)
        copy_rows(trial, wave, step->src[i], step->flow.source_words[i]);
}

static void run_trial(struct wave *trial, const struct step *step)
{
    struct step steps[2];
    memcpy(steps, step, sizeof *step);
    steps[1].run = end_trial;
    step->run(trial, steps);
}

/* Makes the input as small or as great as its defined bits allow. */
static void set_extreme(const struct operation *operation, const struct input *input, bool is_great)
{
    bool has_rows = is_row(input->where);
    for (unsigned word = 0; word < input->words; word++) {
        bool has_sign = operation->step->flow.is_signed && word + 1 == input->words;
        uint32_t pattern = (is_great ? UINT32_MAX : 0) ^ (has_sign ? 1U << 31 : 0);
        uint32_t *values =
            words_at(operation->trial, input->where) + word * (has_rows ? MAX_LANES : 1);
        FOR_LANES_IN (has_rows ? input->tainted_lanes : 1, lane) {
            uint32_t bits = taint_at(operation->shadow, input->where, word, lane).bits;
            values[lane] = (values[lane] & ~bits) | (pattern & bits);
        }
    }
}

/* The corner has a bit for each input that is to be great. */
static void try_corner(const struct operation *operation, unsigned corner, struct outcome *outcome)
{
    const struct step *step = operation->step;
    struct wave *trial = operation->trial;
    prepare_trial(trial, operation->wave, step);
    for (unsigned i = 0; i < operation->count; i++)
        set_extreme(operation, &operation->inputs[i], corner >> i & 1);
    run_trial(trial, step);

    *outcome = (struct outcome){.scc = trial->s[SLOT_SCC]};
    for (unsigned word = 0; word < step->flow.result_words; word++) {
        if (is_row(step->dst))
            memcpy(outcome->words[word], words_at(trial, step->dst) + word * MAX_LANES,
                   trial->lanes * sizeof(uint32_t));
        else
            outcome->words[word][0] = words_at(trial, step->dst)[word];
    }
    if (writes_mask(step))
        outcome->mask = scalar_pair(words_at(trial, step->mask_dst));
}

/* Returns the lanes in which the two differ. */
VECTORISED static uint64_t add_differences(struct outcome *differences, const struct outcome *a,
                                           const struct outcome *b)
{
    uint64_t lanes = (a->mask ^ b->mask) | (a->scc ^ b->scc);
    differences->mask |= a->mask ^ b->mask;
    differences->scc |= a->scc ^ b->scc;
    for (size_t first = 0; first < MAX_LANES; first += HALF_WAVE) {
        uint32_t half = 0;
#pragma omp simd reduction(| : half)
        for (size_t i = 0; i < HALF_WAVE; i++) {
            uint32_t low = a->words[0][first + i] ^ b->words[0][first + i];
            uint32_t high = a->words[1][first + i] ^ b->words[1][first + i];
            differences->words[0][first + i] |= low;
            differences->words[1][first + i] |= high;
            half |= lane_bits[i] & -(uint32_t)((low | high) != 0);
        }
        lanes |= (uint64_t)half << first;
    }
    return lanes;
}

static uint64_t lane_value(const struct outcome *outcome, uint64_t lane)
{
    return join_words(outcome->words[0][lane], outcome->words[1][lane]);
}

static void set_lane_value(struct outcome *outcome, uint64_t lane, uint64_t value)
{
    outcome->words[0][lane] = (uint32_t)value;
    outcome->words[1][lane] = (uint32_t)(value >> 32);
}

/* These three fill in the undefined bits, and return the lanes that have any. */

static uint64_t spoil_by_trial(struct operation *operation, struct outcome *undefined)
{
    const struct data_flow *flow = &operation->step->flow;
    struct outcome least, other;
    uint64_t lanes = 0, wholly = flow->rule == FLOW_ORDERED ? UINT64_MAX : 0;
    *undefined = (struct outcome){0};
    try_corner(operation, 0, &least);
    for (unsigned corner = 1; corner < 1U << operation->count; corner++) {
        try_corner(operation, corner, &other);
        uint64_t differing = add_differences(undefined, &least, &other) & operation->lanes;
        struct input *input = &operation->inputs[__builtin_ctz(corner)];
        if (powerof2(corner)) {
            input->spoilt_lanes = differing;
            wholly |= input->steers ? differing : 0;
        }
        lanes |= differing;
    }

    FOR_LANES_IN (flow->rule == FLOW_CARRIED ? lanes : lanes & wholly, lane) {
        uint64_t bits = lane_value(undefined, lane);
        set_lane_value(undefined, lane, bits && has_lane(wholly, lane) ? UINT64_MAX : bits | -bits);
    }
    /* After logic, SCC says whether any bit is set, which one defined bit can settle. */
    uint64_t bits = lane_value(undefined, 0);
    undefined->scc |= bits && (flow->rule != FLOW_BITWISE || !(lane_value(&least, 0) & ~bits));
    if (flow->rule == FLOW_CARRIED)
        undefined->mask = lanes;
    return lanes;
}

static uint64_t spoil_wholly(struct operation *operation, struct outcome *undefined)
{
    uint64_t lanes = 0;
    for (unsigned i = 0; i < operation->count; i++)
        lanes |= operation->inputs[i].tainted_lanes & operation->lanes;
    memset(undefined->words, UINT8_MAX, sizeof undefined->words);
    undefined->mask = lanes;
    undefined->scc = 1;
    return lanes;
}

/* Two values are unequal for sure if a bit that is defined in both differs. */
static uint64_t spoil_equality(struct operation *operation, struct outcome *undefined)
{
    const struct step *step = operation->step;
    size_t spacing = is_scalar(step->dst) ? 1 : MAX_LANES;
    const uint32_t *a = words_at(operation->wave, step->src[0]);
    const uint32_t *b = words_at(operation->wave, step->src[1]);
    uint64_t lanes = spoil_wholly(operation, undefined);
    FOR_LANES_IN (lanes, lane) {
        for (unsigned word = 0; word < step->flow.source_words[0]; word++)
            if ((a[word * spacing + lane] ^ b[word * spacing + lane]) &
                ~taint_at(operation->shadow, step->src[0], word, lane).bits &
                ~taint_at(operation->shadow, step->src[1], word, lane).bits)
                lanes &= ~(UINT64_C(1) << lane);
    }
    memset(undefined->words, 0, sizeof undefined->words);
    undefined->mask = lanes;
    return lanes;
}

/* Blames an input for each of the lanes: one that is seen to be the cause, or else one that has a
 * taint. A value from another lane gets the tag of some tainted lane, not always its own. */
static void choose_tags(const struct operation *operation, uint64_t lanes, struct tag *tags)
{
    enum flow_rule rule = operation->step->flow.rule;
    bool only_moves = rule == FLOW_BITWISE || rule == FLOW_SHUFFLE;
    for (unsigned pass = 0; pass < 3 && lanes; pass++) {
        for (unsigned i = 0; i < operation->count; i++) {
            const struct input *input = &operation->inputs[i];
            const uint64_t blamed[] = {input->spoilt_lanes, input->tainted_lanes, UINT64_MAX};
            bool computes = !only_moves || input->is_condition || input->steers;
            uint64_t some_lane = (uint64_t)__builtin_ctzll(input->tainted_lanes);
            FOR_LANES_IN (lanes &blamed[pass], lane) {
                tags[lane] = tag_at(operation->shadow, input->where, input->words,
                                    has_lane(input->tainted_lanes, lane) ? lane : some_lane);
                tags[lane].is_computed |= computes;
            }
            lanes &= ~blamed[pass];
        }
    }
}

void taint_unsure_lanes(struct register_shadow *shadow, const struct wave *wave, place where,
                        unsigned words)
{
    FOR_LANES_IN (unsure_lanes(shadow, wave), lane)
        for (unsigned word = 0; word < words; word++)
            set_taint(shadow, where, word, lane,
                      (struct taint){UINT32_MAX, unsure_tag(shadow, lane)});
}

void forget_origin(struct register_shadow *shadow, uint16_t number)
{
    for (size_t slot = 0; slot < SCALAR_SLOTS; slot++)
        if (shadow->scalars[slot].tag.number == number)
            shadow->scalars[slot].bits = 0;
    for (size_t index = 0; index < SHADOW_ROWS; index++)
        FOR_LANES_IN (shadow->tainted_lanes[index], lane)
            if (shadow->rows[index][lane].tag.number == number)
                shadow->tainted_lanes[index] &= ~(UINT64_C(1) << lane);
}

static void set_mask_taint(struct register_shadow *shadow, const struct wave *wave, place where,
                           uint64_t lanes, const struct tag *tags)
{
    for (unsigned first = 0; first < MIN(wave->lanes, MAX_LANES); first += HALF_WAVE) {
        uint32_t bits = (uint32_t)(lanes >> first);
        uint32_t unsure = (uint32_t)(unsure_lanes(shadow, wave) >> first);
        struct tag tag =
            bits ? tags[first + (unsigned)__builtin_ctz(bits)] : unsure_tag(shadow, first);
        set_taint(shadow, where, first / HALF_WAVE, 0, (struct taint){bits | unsure, tag});
    }
}

/* The two sides of a branch have complementary masks, so their union is defined though neither is.
 */
static uint32_t rejoined_bits(struct wave *wave, const struct step *step, unsigned word)
{
    if (!step->flow.rejoins_lanes)
        return 0;
    return words_at(wave, step->src[0])[word] | words_at(wave, step->src[1])[word];
}

static void follow_computation(struct operation *operation)
{
    const struct step *step = operation->step;
    struct register_shadow *shadow = operation->shadow;
    struct outcome undefined;
    struct tag tags[MAX_LANES];
    uint64_t lanes = operation->count == 0              ? 0
                     : step->flow.rule == FLOW_MIXED    ? spoil_wholly(operation, &undefined)
                     : step->flow.rule == FLOW_EQUALITY ? spoil_equality(operation, &undefined)
                                                        : spoil_by_trial(operation, &undefined);
    choose_tags(operation, lanes, tags);

    define_lanes(shadow, step->dst, step->flow.result_words, operation->lanes);
    for (unsigned word = 0; word < step->flow.result_words && lanes; word++) {
        uint32_t kept = ~rejoined_bits(operation->wave, step, word);
        FOR_LANES_IN (lanes, lane)
            set_taint(shadow, step->dst, word, lane,
                      (struct taint){undefined.words[word][lane] & kept, tags[lane]});
    }
    if (step->flow.writes_scc)
        shadow->scalars[SLOT_SCC] =
            lanes ? (struct taint){undefined.scc, tags[0]} : (struct taint){0};
    if (!crosses_lanes(step))
        taint_unsure_lanes(shadow, operation->wave, step->dst, step->flow.result_words);
    if (writes_mask(step))
        set_mask_taint(shadow, operation->wave, step->mask_dst, lanes ? lanes & undefined.mask : 0,
                       tags);
}

static void follow_copy(struct register_shadow *shadow, const struct wave *wave, place to,
                        place from, unsigned words)
{
    uint64_t lanes = is_row(to) ? active_lanes(wave) : 1;
    for (unsigned word = 0; word < words && to != from; word++) {
        size_t offset = word * (is_row(to) ? sizeof(row) : sizeof(uint32_t));
        uint64_t tainted = lanes & tainted_lanes(shadow, from + offset, 1);
        define_lanes(shadow, to + offset, 1, lanes);
        FOR_LANES_IN (tainted, lane)
            set_taint(shadow, to, word, lane, taint_at(shadow, from, word, lane));
    }
    if (is_row(to))
        taint_unsure_lanes(shadow, wave, to, words);
}

/* An index past the last register is left alone. */
static void follow_indexed(struct register_shadow *shadow, const struct wave *wave,
                           const struct step *step)
{
    bool has_rows = is_row(step->dst);
    place to = step->dst, from = step->src[0];
    place *indexed = step->flow.rule == FLOW_INDEXED_READ ? &from : &to;
    *indexed += has_rows ? (wave->s[SLOT_M0] & step->given.index_mask) * sizeof(row)
                         : wave->s[SLOT_M0] * sizeof(uint32_t);
    if (*indexed < (has_rows ? VECTOR_PLACE(VECTOR_REGISTERS) : SCALAR_PLACE(SLOT_VCC)))
        follow_copy(shadow, wave, to, from, has_rows ? 1 : step->given.bytes / 4);
}

void follow_operation(struct register_shadow *shadow, struct wave *wave, const struct step *step,
                      struct wave *trial)
{
    const struct data_flow *flow = &step->flow;
    if (flow->rule == FLOW_COPY) {
        follow_copy(shadow, wave, step->dst, step->src[0], flow->result_words);
        return;
    }
    if (flow->rule == FLOW_INDEXED_READ || flow->rule == FLOW_INDEXED_WRITE) {
        follow_indexed(shadow, wave, step);
        return;
    }

    struct operation operation; /* too large to clear for each step */
    operation.shadow = shadow;
    operation.wave = wave;
    operation.trial = trial;
    operation.step = step;
    operation.count = 0;
    operation.lanes = is_scalar(step->dst) ? 1
                      : flow->ignores_exec ? UINT64_MAX >> (MAX_LANES - wave->lanes)
                                           : active_lanes(wave);
    for (unsigned i = 0; i < FLOW_SOURCES; i++)
        if (flow->source_words[i])
            add_input(&operation, i, step->src[i], flow->source_words[i]);
    if (flow->reads_result)
        add_input(&operation, OLD_RESULT, step->dst, flow->result_words);
    if (flow->reads_scc)
        add_input(&operation, OLD_SCC, SCALAR_PLACE(SLOT_SCC), 1);
    follow_computation(&operation);
}

/* An inactive lane gives 0, so where all offer something else, only its readers get that. */
uint64_t lanes_reading_inactive(struct wave *wave, const struct step *step, struct wave *trial)
{
    struct step probe;
    memcpy(&probe, step, sizeof probe);
    prepare_trial(trial, wave, step);
    probe.src[1] = step->dst + sizeof(row);
    memset(words_at(trial, probe.src[1]), UINT8_MAX, sizeof(row));
    run_trial(trial, &probe);

    uint64_t lanes = 0;
    FOR_LANES_IN (active_lanes(wave), lane)
        lanes |= (uint64_t)(words_at(trial, step->dst)[lane] == 0) << lane;
    return lanes;
}
