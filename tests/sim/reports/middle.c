/* A library without debug information that launches a kernel for its caller. */
#include <hip/hip_runtime_api.h>
#include <stdlib.h>

void middle_launch(void *kernel, void **arguments);

void middle_launch(void *kernel, void **arguments)
{
    dim3 one = {1, 1, 1};
    if (hipLaunchKernel(kernel, one, one, arguments, 0, NULL) != hipSuccess)
        abort();
}
