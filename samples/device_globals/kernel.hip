#include <hip/hip_runtime.h>

#include "accounts.h"

/* These lie in GPU memory and last as long as the program. They need no hipMalloc. */
__device__ int balances[ACCOUNTS];
__device__ int fee = 3;

static __global__ void deposit(const int *amounts)
{
    balances[threadIdx.x] += amounts[threadIdx.x] - fee;
}

extern "C" hipError_t launch_deposit(const int *amounts)
{
    deposit<<<1, ACCOUNTS>>>(amounts);
    return hipGetLastError();
}

/* To the host, such a name is no address. It is a handle that only the Symbol calls understand. */

extern "C" hipError_t set_fee(int value)
{
    return hipMemcpyToSymbol(HIP_SYMBOL(fee), &value, sizeof(value));
}

extern "C" hipError_t read_balances(int *values)
{
    return hipMemcpyFromSymbol(values, HIP_SYMBOL(balances), sizeof(balances));
}

extern "C" hipError_t locate_balances(void **address)
{
    return hipGetSymbolAddress(address, HIP_SYMBOL(balances));
}
