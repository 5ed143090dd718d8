#include <stdlib.h>

#include "launch.h"
#include "sample.h"

const void *square_kernel(void);

/* The share of a multiprocessor's threads that the kernel keeps busy, in percent. */
static int occupancy(int block_size, size_t shared_bytes)
{
    int blocks;
    HIP_CHECK(hipOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, square_kernel(), block_size,
                                                           shared_bytes));
    return 100 * blocks * block_size / sample_device()->maxThreadsPerMultiProcessor;
}

static void square_on_gpu(size_t count, int block_size, size_t shared_bytes)
{
    size_t bytes = count * sizeof(int);
    int *expected = numbered_ints(count);
    int *device_input = copy_to_device(expected, bytes);
    int *device_output = device_buffer(bytes);

    dim3 grid = {blocks_for(count, block_size), 1, 1}, block = {block_size, 1, 1};
    void *arguments[] = {&device_output, &device_input, &count};
    struct stopwatch watch = {0};
    while (stopwatch_lap(&watch))
        HIP_CHECK(hipLaunchKernel(square_kernel(), grid, block, arguments, shared_bytes, NULL));

    for (size_t i = 0; i < count; i++)
        expected[i] *= expected[i];
    expect_device_ints(device_output, expected, count,
                       "squares %zu with blocks of %d threads and %zu KiB: %d%% occupancy", count,
                       block_size, shared_bytes / 1024, occupancy(block_size, shared_bytes));
    stopwatch_report(&watch, 2 * bytes, "GB/s");

    HIP_CHECK(hipFree(device_output));
    HIP_CHECK(hipFree(device_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Asks how many blocks fit, and times the difference.",
                                  .count = 1 << 18});
    /* The last two are the dynamic shared memory, and a limit on the block's size if not 0. */
    int blocks_to_fill_gpu, suggested;
    HIP_CHECK(
        hipOccupancyMaxPotentialBlockSize(&blocks_to_fill_gpu, &suggested, square_kernel(), 0, 0));
    tap_comment("suggested: blocks of %d threads, at least %d of them", suggested,
                blocks_to_fill_gpu);

    int one_wave = sample_device()->warpSize;
    size_t all_shared = sample_device()->sharedMemPerBlock;
    expect(occupancy(suggested, 0) >= occupancy(one_wave, 0), "the suggested size is no worse");
    expect(occupancy(one_wave, all_shared) < occupancy(one_wave, 0),
           "shared memory lowers occupancy");

    for (size_t count; sample_next_count(&count);) {
        square_on_gpu(count, suggested, 0);
        square_on_gpu(count, one_wave, 0);
        /* The kernel never touches this shared memory. Reserving it is enough to crowd others out.
         */
        square_on_gpu(count, one_wave, all_shared);
    }
    return sample_finish();
}
