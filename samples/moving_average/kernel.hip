#include <hip/hip_runtime.h>

#include "launch.h"
#include "window.h"

#define BLOCK_SIZE 256
/* Outputs per thread. It is odd, so that neighbouring lanes start in different banks. */
#define RUN_SIZE 15
#define TILE_SIZE (BLOCK_SIZE * RUN_SIZE)
/* The inputs past the tile that its last windows reach. */
#define HALO (WINDOW - 1)

static_assert(HALO <= BLOCK_SIZE, "each thread loads at most one element of the halo");

/* Moving a window on by one takes an addition and a subtraction, however wide it is. */
static __device__ void slide(int averages[RUN_SIZE], const int *inputs)
{
    int sum = 0;
    for (int i = 0; i < HALO; i++)
        sum += inputs[i];
    for (int i = 0; i < RUN_SIZE; i++) {
        sum += inputs[i + HALO];
        averages[i] = sum / WINDOW;
        sum -= inputs[i];
    }
}

/* There are `count` outputs, and HALO more inputs. */
static __global__ void moving_average(int *output, const int *input, size_t count)
{
    __shared__ int tile[TILE_SIZE + HALO];
    size_t first = (size_t)blockIdx.x * TILE_SIZE + threadIdx.x;

    for (int step = 0; step < TILE_SIZE; step += BLOCK_SIZE)
        tile[step + threadIdx.x] = first + step < count + HALO ? input[first + step] : 0;
    if (threadIdx.x < HALO)
        tile[TILE_SIZE + threadIdx.x] =
            first + TILE_SIZE < count + HALO ? input[first + TILE_SIZE] : 0;
    __syncthreads();

    int averages[RUN_SIZE];
    int *run = &tile[threadIdx.x * RUN_SIZE];
    slide(averages, run);
    __syncthreads();

    /* Back through the tile, so that neighbouring threads write neighbouring outputs. */
    for (int i = 0; i < RUN_SIZE; i++)
        run[i] = averages[i];
    __syncthreads();
    for (int step = 0; step < TILE_SIZE; step += BLOCK_SIZE)
        if (first + step < count)
            output[first + step] = tile[step + threadIdx.x];
}

extern "C" hipError_t launch_moving_average(int *output, const int *input, size_t count)
{
    moving_average<<<blocks_for(count, TILE_SIZE), BLOCK_SIZE>>>(output, input, count);
    return hipGetLastError();
}
