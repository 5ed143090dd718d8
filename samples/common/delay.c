#include <time.h>

#include "sample.h"

static void doze(hipStream_t stream, hipError_t status, void *data)
{
    (void)stream, (void)status, (void)data;
    nanosleep(&(struct timespec){.tv_nsec = 50 * 1000 * 1000}, NULL);
}

void delay_stream(hipStream_t stream)
{
    HIP_CHECK(hipStreamAddCallback(stream, doze, NULL, 0));
}
