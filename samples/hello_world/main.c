#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "sample.h"

enum {
    BLOCKS = 2,
    THREADS_PER_BLOCK = 3
};

hipError_t launch_hello(unsigned blocks, unsigned threads_per_block);
unsigned grid_position_on_host(unsigned block, unsigned block_size, unsigned thread);

/* Threads run in no fixed order, so each greeting may be anywhere. */
static void check_greetings(const char *printed)
{
    int lines = 0;
    for (const char *next = printed; *next; next++)
        lines += *next == '\n';
    expect_ints(&lines, &(int){BLOCKS * THREADS_PER_BLOCK}, 1, "prints one line per thread");

    size_t missing = 0;
    for (unsigned block = 0; block < BLOCKS; block++) {
        for (unsigned thread = 0; thread < THREADS_PER_BLOCK; thread++) {
            char greeting[80];
            snprintf(greeting, sizeof(greeting),
                     "Hello from block %u, thread %u: number %u in the grid\n", block, thread,
                     grid_position_on_host(block, THREADS_PER_BLOCK, thread));
            if (!strstr(printed, greeting) && missing++ == 0)
                tap_comment("first missing line: %s", greeting);
        }
    }
    expect_no_errors(missing, "every thread knows its place");
}

int main(int argc, char **argv)
{
    sample_start(argc, argv, &(struct sample){.purpose = "Launches a kernel that prints."});

    start_capturing_output();
    hipError_t launch = launch_hello(BLOCKS, THREADS_PER_BLOCK);
    /* A launch only queues the kernel. This waits for it, and for what it prints. */
    hipError_t synchronize = hipDeviceSynchronize();
    char *printed = stop_capturing_output();
    HIP_CHECK(launch);
    HIP_CHECK(synchronize);

    tap_quote(printed);
    check_greetings(printed);
    free(printed);
    return sample_finish();
}
