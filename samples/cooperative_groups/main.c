#include <stdlib.h>

#include "sample.h"
#include "sizes.h"

hipError_t launch_sum_groups(int *block_sums, int *tile_sums, const int *input, size_t count);

static size_t groups_in(size_t count, size_t group_size)
{
    return (count + group_size - 1) / group_size;
}

static void check_sums(const int *device_sums, const int *input, size_t count, size_t group_size)
{
    size_t groups = groups_in(count, group_size);
    int *expected = host_buffer(groups * sizeof(int));
    for (size_t i = 0; i < count; i++)
        expected[i / group_size] = input[i] + (i % group_size > 0 ? expected[i / group_size] : 0);
    expect_device_ints(device_sums, expected, groups, "sums %zu numbers in groups of %zu", count,
                       group_size);
    free(expected);
}

static void sum_on_gpu(size_t count)
{
    int *host_input = seeded_ints(count, -1000, 1000);
    int *device_input = copy_to_device(host_input, count * sizeof(int));
    int *device_block_sums = device_buffer(groups_in(count, BLOCK_SIZE) * sizeof(int));
    int *device_tile_sums = device_buffer(groups_in(count, TILE_SIZE) * sizeof(int));

    HIP_CHECK(launch_sum_groups(device_block_sums, device_tile_sums, device_input, count));
    check_sums(device_block_sums, host_input, count, BLOCK_SIZE);
    check_sums(device_tile_sums, host_input, count, TILE_SIZE);

    HIP_CHECK(hipFree(device_tile_sums));
    HIP_CHECK(hipFree(device_block_sums));
    HIP_CHECK(hipFree(device_input));
    free(host_input);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Sums over blocks and over tiles with one function.",
                                  .count = 4096});
    for (size_t count; sample_next_count(&count);)
        sum_on_gpu(count);
    return sample_finish();
}
