/* SPDX-License-Identifier: MIT */
/* Chooses how a tile is spread over the banks of shared memory. */
#include "job.h"

enum {
    LONGEST_PERIOD = 16 * 1024,
    SAMPLED_GATHERS = 2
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

/* Where a thread gathers byte `byte` of its first vector from. */
static uint32_t gather_address(const struct tile_plan *plan, uint32_t thread, uint32_t byte)
{
    if (plan->kernel != COLUMNS_KERNEL)
        return run_offset(plan, thread * VECTOR_BYTES + byte);

    uint32_t column = quotient(thread, plan->segment);
    uint32_t shift = column * plan->tiling.dst.pitch & plan->alignment_mask;
    uint32_t row = plan->halo - shift + modulo(thread, plan->segment) * VECTOR_BYTES + byte;
    return row * plan->pitch.value + column;
}

/* The addresses of a few gathers, by different waves at different bytes. */
struct sample {
    uint32_t addresses[SAMPLED_GATHERS][BANKS];
    bool padded;
};

static struct sample take_sample(const struct tile_plan *plan)
{
    struct sample sample = {.padded = plan->kernel == STRIPS_KERNEL};

    for (uint32_t gather = 0; gather < SAMPLED_GATHERS; gather++)
        for (uint32_t lane = 0; lane < BANKS; lane++)
            sample.addresses[gather][lane] =
                gather_address(plan, 3 * gather * BANKS + lane, 2 + 5 * gather);
    return sample;
}

/* Pairs of threads that meet in a bank. Those that share a word do so under every swizzle. */
static int conflicts(struct swizzle swizzle, const struct sample *sample)
{
    int total = 0;

    for (int gather = 0; gather < SAMPLED_GATHERS; gather++) {
        uint8_t users[BANKS] = {0};

        for (int lane = 0; lane < BANKS; lane++) {
            uint32_t address = spread(swizzle, sample->padded, sample->addresses[gather][lane]);

            total += users[address / BANK_BYTES % BANKS]++;
        }
    }
    return total;
}

/*
 * Bytes take sixteen gathers a vector, so conflicts cost them most, and no one rule suits threads
 * that span several columns. This tries periods from `shortest` on, doubling, on a sample.
 */
static struct swizzle search(const struct tile_plan *plan, struct swizzle best, size_t shortest,
                             size_t longest, size_t span)
{
    struct sample sample = take_sample(plan);
    int fewest = conflicts(best, &sample);

    for (size_t period = shortest; period <= longest && fewest > 0; period *= 2) {
        struct swizzle candidate = make_swizzle(period, BANK_BYTES, span);
        int count = conflicts(candidate, &sample);

        if (count < fewest) {
            fewest = count;
            best = candidate;
        }
    }
    return best;
}

/* The strips kernel needs a period of whole rows and whole vectors. Sixteen rows always are. */
static struct swizzle swizzle_for_strips(const struct tile_plan *plan)
{
    size_t longest = (size_t)VECTOR_BYTES * plan->pitch.value;
    size_t shortest = longest / common_power(plan->pitch.value, VECTOR_BYTES);

    return search(plan, make_swizzle(longest, BANK_BYTES, VECTOR_BYTES), shortest, longest / 2,
                  VECTOR_BYTES);
}

struct swizzle hipsi_choose_swizzle(const struct tile_plan *plan, size_t element_size)
{
    if (plan->kernel == STRIPS_KERNEL)
        return swizzle_for_strips(plan);

    struct swizzle by_rule = swizzle_for_columns(plan->pitch.value, element_size);
    if (element_size > 1)
        return by_rule;
    return search(plan, by_rule, VECTOR_BYTES, LONGEST_PERIOD, BANK_ROW_BYTES);
}
