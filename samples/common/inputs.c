/* Inputs that depend on position, so that a wrong index gives a wrong result. */
#include <stdint.h>

#include "sample.h"

int *numbered_ints(size_t count)
{
    int *numbers = host_buffer(count * sizeof(int));
    for (size_t i = 0; i < count; i++)
        numbers[i] = (int)(i % 40009) - 1000;
    return numbers;
}

/* A linear congruential generator, of which only the high bits are any good. */
static int random_between(int low, int high)
{
    static uint64_t state = 1;
    state = state * 6364136223846793005u + 1442695040888963407u;
    uint64_t choices = (uint64_t)((int64_t)high - low) + 1;
    return (int)(low + (int64_t)((state >> 32) * choices >> 32));
}

int *seeded_ints(size_t count, int low, int high)
{
    int *numbers = host_buffer(count * sizeof(int));
    for (size_t i = 0; i < count; i++)
        numbers[i] = random_between(low, high);
    return numbers;
}

float *seeded_floats(size_t count, int low, int high)
{
    float *numbers = host_buffer(count * sizeof(float));
    for (size_t i = 0; i < count; i++)
        numbers[i] = (float)random_between(low, high);
    return numbers;
}
