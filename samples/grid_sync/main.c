#include <stdlib.h>
#include <string.h>

#include "sample.h"

enum {
    BLOCK_SIZE = 256,
    /* Even, so that the result ends in the buffer where the input was. */
    ROUNDS = 10,
};

const void *mix_kernel(void);

static void launch_mix(int *cells, int *spare, size_t count)
{
    /* A block that had to wait for its turn would never reach the barrier. All must fit at once. */
    int fitting;
    HIP_CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&fitting, mix_kernel(), BLOCK_SIZE, 0));
    dim3 grid = {fitting * sample_device()->multiProcessorCount, 1, 1};
    dim3 block = {BLOCK_SIZE, 1, 1};

    int rounds = ROUNDS;
    void *arguments[] = {&cells, &spare, &count, &rounds};
    HIP_CHECK(hipLaunchCooperativeKernel(mix_kernel(), grid, block, arguments, 0, NULL));
}

static void mix_on_host(int *cells, size_t count)
{
    int *spare = host_buffer(count * sizeof(int));
    for (int round = 0; round < ROUNDS; round++) {
        for (size_t i = 0; i < count; i++)
            spare[i] = (cells[i] + 2 * cells[(i + count / 2) % count]) % 1000003;
        memcpy(cells, spare, count * sizeof(int));
    }
    free(spare);
}

static void mix_on_gpu(size_t count)
{
    int *host_cells = seeded_ints(count, 0, 1000000);
    int *device_cells = copy_to_device(host_cells, count * sizeof(int));
    int *device_spare = device_buffer(count * sizeof(int));

    launch_mix(device_cells, device_spare, count);

    mix_on_host(host_cells, count);
    expect_device_ints(device_cells, host_cells, count, "mixes %zu cells %d times in one launch",
                       count, ROUNDS);

    HIP_CHECK(hipFree(device_spare));
    HIP_CHECK(hipFree(device_cells));
    free(host_cells);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Makes all blocks of a grid wait for one another.",
                                  .count = 300000});
    if (!sample_device()->cooperativeLaunch)
        sample_skip("this GPU has no cooperative launch");
    for (size_t count; sample_next_count(&count);)
        mix_on_gpu(count);
    return sample_finish();
}
