/* SPDX-License-Identifier: MIT */
#include "status.h"

#include <stdbool.h>

static bool has_device(void)
{
    int count = 0;

    return hipGetDeviceCount(&count) == hipSuccess && count > 0;
}

hips_status hipsi_launch_status(hipError_t error)
{
    switch (error) {
    case hipSuccess:
        return HIPS_SUCCESS;
    case hipErrorNoDevice:
    case hipErrorInsufficientDriver:
        return HIPS_ERROR_NO_DEVICE;
    case hipErrorInvalidDevice:
        /* What ROCm 5.2 says without a GPU, from every call but hipGetDeviceCount. */
        return has_device() ? HIPS_ERROR_RUNTIME : HIPS_ERROR_NO_DEVICE;
    case hipErrorNoBinaryForGpu:
    case hipErrorInvalidDeviceFunction:
    case hipErrorInvalidKernelFile:
        return HIPS_ERROR_NO_CODE;
    default:
        return HIPS_ERROR_RUNTIME;
    }
}

const char *hips_strerror(hips_status status)
{
    switch (status) {
    case HIPS_SUCCESS:
        return "success";
    case HIPS_ERROR_NULL_POINTER:
        return "a buffer is a null pointer";
    case HIPS_ERROR_OVERLAP:
        return "source and destination overlap";
    case HIPS_ERROR_ELEMENT_SIZE:
        return "the element size is not 1, 2, 4, 8 or 16 bytes";
    case HIPS_ERROR_OVERFLOW:
        return "the sizes overflow the address space";
    case HIPS_ERROR_NO_DEVICE:
        return "no usable GPU";
    case HIPS_ERROR_ALIGNMENT:
        return "a pointer, pitch or stride is not a multiple of the element size";
    case HIPS_ERROR_STRIDE:
        return "a pitch or stride is too short for the matrices";
    case HIPS_ERROR_NO_CODE:
        return "the library was not built for this GPU";
    case HIPS_ERROR_RUNTIME:
        return "the HIP runtime refused the launch";
    }
    return "unknown status";
}
