/* SPDX-License-Identifier: MIT */
/* Chooses how a tile is spread over the banks of shared memory. */
#include "job.h"

enum {
    LONGEST_PERIOD = 16 * 1024,
    SAMPLED_GATHERS = 2,
    /* From four passes a gather, the run kernel beats the strips kernel. */
    TOO_MANY_PASSES = 4 * SAMPLED_GATHERS
};

/* Each `period` bytes flips the next pattern of granules within `span` bytes. */
static struct swizzle make_swizzle(size_t period, size_t granule, size_t span)
{
    return (struct swizzle){divide_up(granule << 32, period), (span - 1) & ~(granule - 1)};
}

/*
 * Neighbouring threads gather from rows that are one vector's worth apart. The swizzle changes
 * just when that stride would return to the same bank.
 */
static struct swizzle swizzle_for_columns(size_t pitch, size_t element_size)
{
    size_t stride = VECTOR_BYTES / element_size * pitch;
    size_t span = common_power(stride, BANK_ROW_BYTES);

    return make_swizzle(stride * (BANK_ROW_BYTES / span), SWIZZLE_GRANULE(element_size), span);
}

/* Where a thread gathers element `k` of its first vector from. `size` is 1 or 2. */
static uint32_t gather_address(const struct tile_plan *plan, uint32_t size, uint32_t thread,
                               uint32_t k)
{
    uint32_t per_vector = size == 1 ? VECTOR_BYTES : VECTOR_BYTES / 2;

    if (plan->kernel != COLUMNS_KERNEL)
        return run_offset(plan, thread * per_vector + k);

    uint32_t column = quotient(thread, plan->segment);
    uint32_t shift = (column * plan->tiling.dst.pitch & plan->alignment_mask) >> (size - 1);
    uint32_t row = plan->halo - shift + modulo(thread, plan->segment) * per_vector + k;
    return row * plan->pitch.value + column * size;
}

/* The addresses of a few gathers, by different waves at different elements. */
struct sample {
    uint32_t addresses[SAMPLED_GATHERS][BANKS];
    bool padded;
};

static struct sample take_sample(const struct tile_plan *plan, size_t element_size)
{
    struct sample sample = {.padded = plan->kernel == STRIPS_KERNEL};

    for (uint32_t gather = 0; gather < SAMPLED_GATHERS; gather++)
        for (uint32_t lane = 0; lane < BANKS; lane++)
            sample.addresses[gather][lane] =
                gather_address(plan, element_size, 3 * gather * BANKS + lane, 2 + 5 * gather);
    return sample;
}

/* The passes that the sampled gathers take in all: a bank serves one word a pass. */
static unsigned count_passes(struct swizzle swizzle, const struct sample *sample)
{
    unsigned total = 0;

    for (int gather = 0; gather < SAMPLED_GATHERS; gather++) {
        uint16_t last_word[BANKS] = {0};
        uint8_t words[BANKS] = {0}, most = 0;

        for (int lane = 0; lane < BANKS; lane++) {
            uint32_t word =
                spread(swizzle, sample->padded, sample->addresses[gather][lane]) / BANK_BYTES;

            words[word % BANKS] += last_word[word % BANKS] != word / BANKS + 1;
            last_word[word % BANKS] = word / BANKS + 1;
        }
        for (int bank = 0; bank < BANKS; bank++)
            most = words[bank] > most ? words[bank] : most;
        total += most;
    }
    return total;
}

/* The swizzles to try if the rule's is poor: periods that double from `shortest`. */
struct alternatives {
    size_t shortest, longest, span;
};

/*
 * Small elements take many gathers a vector, so conflicts cost them most, and no one rule suits a
 * wave that spans several columns. Returns the passes under the swizzle that it leaves in the plan.
 */
static unsigned improve(struct tile_plan *plan, size_t element_size, struct alternatives others)
{
    struct sample sample = take_sample(plan, element_size);
    unsigned fewest = count_passes(plan->swizzle, &sample);

    /* Two passes a gather hide behind the rest of the work for bytes, and three for shorts. */
    size_t enough = (1 + element_size) * SAMPLED_GATHERS;

    for (size_t period = others.shortest; period <= others.longest && fewest > enough;
         period *= 2) {
        struct swizzle candidate = make_swizzle(period, BANK_BYTES, others.span);
        unsigned passes = count_passes(candidate, &sample);
        if (passes < fewest) {
            fewest = passes;
            plan->swizzle = candidate;
        }
    }
    return fewest;
}

/* The strips kernel needs a period of whole rows and whole vectors. Sixteen rows always are. */
static unsigned swizzle_strips(struct tile_plan *plan)
{
    size_t period = (size_t)VECTOR_BYTES * plan->pitch.value;
    size_t shortest = period / common_power(plan->pitch.value, VECTOR_BYTES);

    plan->swizzle = make_swizzle(period, BANK_BYTES, VECTOR_BYTES);
    return improve(plan, 1, (struct alternatives){shortest, period / 2, VECTOR_BYTES});
}

bool hipsi_choose_swizzle(struct tile_plan *plan, size_t element_size)
{
    if (plan->kernel == STRIPS_KERNEL)
        return swizzle_strips(plan) < TOO_MANY_PASSES;

    plan->swizzle = swizzle_for_columns(plan->pitch.value, element_size);
    if (SWIZZLE_GRANULE(element_size) == BANK_BYTES)
        improve(plan, element_size,
                (struct alternatives){VECTOR_BYTES, LONGEST_PERIOD, BANK_ROW_BYTES});
    return true;
}
