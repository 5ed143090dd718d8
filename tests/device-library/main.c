/* Every function of the device archive, on seeded random values and block shapes. */
#include <stdlib.h>

#include "kernel.h"
#include "sample.h"

enum {
    RANDOM_BLOCKS = 24
};

static const unsigned edge_blocks[][3] = {
    {1, 1, 1},  {31, 1, 1},   {32, 1, 1},   {33, 1, 1},  {64, 1, 1},
    {65, 1, 1}, {1023, 1, 1}, {1024, 1, 1}, {32, 32, 1}, {1, 1, 64},
};

static int table[TABLE_SIZE];

static int *random_ints(int *values, size_t count)
{
    for (size_t i = 0; i < count; i++)
        values[i] = (int)mrand48();
    return values;
}

/* Sums or scans each group of `group` values, in blocks of `block`. */
static void add_up(int *sums, int *scans, const int *values, size_t block, size_t group)
{
    for (size_t start = 0, end; start < BLOCKS * block; start = end) {
        size_t left_in_block = block - start % block;
        end = start + (left_in_block < group ? left_in_block : group);
        unsigned total = 0;
        for (size_t i = start; i < end; i++) {
            total += (unsigned)values[i];
            scans[i] = (int)total;
        }
        for (size_t i = start; i < end; i++)
            sums[i] = (int)total;
    }
}

static int *reference(const int *input, size_t block)
{
    size_t count = BLOCKS * block;
    int *result = host_buffer(FUNCTIONS * count * sizeof(int));
    int *inverted = host_buffer(count * sizeof(int));
    for (size_t i = 0; i < count; i++) {
        result[SQUARE * count + i] = (int)((unsigned)input[i] * (unsigned)input[i]);
        result[LOOKUP * count + i] = table[(unsigned)input[i] % TABLE_SIZE];
        inverted[i] = ~input[i];
    }
    add_up(result + WAVE_SUM * count, result + WAVE_SCAN * count, input, block,
           sample_device()->warpSize);
    add_up(result + BLOCK_SUM * count, result + BLOCK_SCAN * count, input, block, block);
    add_up(inverted, result + SCAN_AGAIN * count, inverted, block, block);
    free(inverted);
    return result;
}

static void check_block(const unsigned block[3])
{
    size_t size = (size_t)block[0] * block[1] * block[2], count = BLOCKS * size;
    int *input = random_ints(host_buffer(count * sizeof(int)), count);
    int *device_input = copy_to_device(input, count * sizeof(int));
    int *device_output = device_buffer(FUNCTIONS * count * sizeof(int));

    HIP_CHECK(set_table(random_ints(table, TABLE_SIZE)));
    HIP_CHECK(launch_every_function(device_output, device_input, block));

    int *expected = reference(input, size);
    expect_device_ints(device_output, expected, FUNCTIONS * count, "blocks of %ux%ux%u", block[0],
                       block[1], block[2]);
    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(expected);
    free(input);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv, &(struct sample){.purpose = "Tests the device archive."});
    srand48(1);
    for (size_t i = 0; i < sizeof(edge_blocks) / sizeof(edge_blocks[0]); i++)
        check_block(edge_blocks[i]);
    for (int i = 0; i < RANDOM_BLOCKS; i++) {
        unsigned block[3];
        for (int axis = 0; axis < 3; axis++)
            block[axis] = 1 + lrand48() % 10;
        check_block(block);
    }
    return sample_finish();
}
