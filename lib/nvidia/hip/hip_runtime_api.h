/* The HIP runtime names that hip-samples uses, mapped onto CUDA's. For NVIDIA GPUs only. */
#ifndef HIPS_NVIDIA_HIP_RUNTIME_API_H
#define HIPS_NVIDIA_HIP_RUNTIME_API_H

#include <cuda_runtime_api.h>

typedef struct cudaDeviceProp hipDeviceProp_t;
typedef enum cudaMemcpyKind hipMemcpyKind;

/* Errors */
#define hipError_t cudaError_t
#define hipErrorInsufficientDriver cudaErrorInsufficientDriver
#define hipErrorInvalidConfiguration cudaErrorInvalidConfiguration
#define hipErrorInvalidDevice cudaErrorInvalidDevice
#define hipErrorInvalidDeviceFunction cudaErrorInvalidDeviceFunction
#define hipErrorInvalidKernelFile cudaErrorInvalidPtx
#define hipErrorInvalidValue cudaErrorInvalidValue
#define hipErrorNoBinaryForGpu cudaErrorNoKernelImageForDevice
#define hipErrorNoDevice cudaErrorNoDevice
#define hipErrorNotReady cudaErrorNotReady
#define hipErrorNotSupported cudaErrorNotSupported
#define hipErrorOutOfMemory cudaErrorMemoryAllocation
#define hipGetErrorName cudaGetErrorName
#define hipGetErrorString cudaGetErrorString
#define hipGetLastError cudaGetLastError
#define hipPeekAtLastError cudaPeekAtLastError
#define hipSuccess cudaSuccess

/* Devices */
#define hipDeviceAttributeClockRate cudaDevAttrClockRate
#define hipDeviceCanAccessPeer cudaDeviceCanAccessPeer
#define hipDeviceDisablePeerAccess cudaDeviceDisablePeerAccess
#define hipDeviceEnablePeerAccess cudaDeviceEnablePeerAccess
#define hipDeviceGetAttribute cudaDeviceGetAttribute
#define hipDeviceSynchronize cudaDeviceSynchronize
#define hipDriverGetVersion cudaDriverGetVersion
#define hipGetDevice cudaGetDevice
#define hipGetDeviceCount cudaGetDeviceCount
#define hipGetDeviceProperties cudaGetDeviceProperties
#define hipRuntimeGetVersion cudaRuntimeGetVersion
#define hipSetDevice cudaSetDevice

/* Memory */
#define hipFree cudaFree
#define hipGetSymbolAddress cudaGetSymbolAddress
#define hipHostFree cudaFreeHost
#define hipHostMalloc cudaHostAlloc
#define hipHostMallocDefault cudaHostAllocDefault
#define hipMalloc cudaMalloc
#define hipMallocManaged cudaMallocManaged
#define hipMemAttachGlobal cudaMemAttachGlobal
#define hipMemGetInfo cudaMemGetInfo
#define hipMemcpy cudaMemcpy
#define hipMemcpyAsync cudaMemcpyAsync
#define hipMemcpyDefault cudaMemcpyDefault
#define hipMemcpyDeviceToDevice cudaMemcpyDeviceToDevice
#define hipMemcpyDeviceToHost cudaMemcpyDeviceToHost
#define hipMemcpyFromSymbol cudaMemcpyFromSymbol
#define hipMemcpyHostToDevice cudaMemcpyHostToDevice
#define hipMemcpyPeer cudaMemcpyPeer
#define hipMemcpyToSymbol cudaMemcpyToSymbol
#define hipMemset cudaMemset
#define hipMemsetAsync cudaMemsetAsync
#define HIP_SYMBOL(name) name

/* Launches and streams */
#define hipStream_t cudaStream_t
#define hipLaunchCooperativeKernel cudaLaunchCooperativeKernel
#define hipLaunchKernel cudaLaunchKernel
#define hipOccupancyMaxActiveBlocksPerMultiprocessor cudaOccupancyMaxActiveBlocksPerMultiprocessor
#define hipStreamAddCallback cudaStreamAddCallback
#define hipStreamCreate cudaStreamCreate
#define hipStreamCreateWithFlags cudaStreamCreateWithFlags
#define hipStreamDestroy cudaStreamDestroy
#define hipStreamNonBlocking cudaStreamNonBlocking
#define hipStreamSynchronize cudaStreamSynchronize
#define hipStreamWaitEvent cudaStreamWaitEvent

/* Events */
#define hipEvent_t cudaEvent_t
#define hipEventCreate cudaEventCreate
#define hipEventCreateWithFlags cudaEventCreateWithFlags
#define hipEventDestroy cudaEventDestroy
#define hipEventDisableTiming cudaEventDisableTiming
#define hipEventElapsedTime cudaEventElapsedTime
#define hipEventQuery cudaEventQuery
#define hipEventRecord cudaEventRecord
#define hipEventSynchronize cudaEventSynchronize

/* Graphs */
#define hipGraphExec_t cudaGraphExec_t
#define hipGraph_t cudaGraph_t
#define hipGraphDestroy cudaGraphDestroy
#define hipGraphExecDestroy cudaGraphExecDestroy
#define hipGraphLaunch cudaGraphLaunch
#define hipStreamBeginCapture cudaStreamBeginCapture
#define hipStreamCaptureModeGlobal cudaStreamCaptureModeGlobal
#define hipStreamEndCapture cudaStreamEndCapture
#define hipGraphInstantiate(executable, graph, error_node, log, log_size)                          \
    cudaGraphInstantiateWithFlags(executable, graph, 0)

/* Textures */
typedef struct cudaChannelFormatDesc hipChannelFormatDesc;
typedef struct cudaResourceDesc hipResourceDesc;
typedef struct cudaTextureDesc hipTextureDesc;
#define hipArray_t cudaArray_t
#define hipTextureObject_t cudaTextureObject_t
#define hipAddressModeClamp cudaAddressModeClamp
#define hipArrayDefault cudaArrayDefault
#define hipChannelFormatKindFloat cudaChannelFormatKindFloat
#define hipCreateTextureObject cudaCreateTextureObject
#define hipDestroyTextureObject cudaDestroyTextureObject
#define hipFilterModeLinear cudaFilterModeLinear
#define hipFilterModePoint cudaFilterModePoint
#define hipFreeArray cudaFreeArray
#define hipMallocArray cudaMallocArray
#define hipMemcpy2DToArray cudaMemcpy2DToArray
#define hipReadModeElementType cudaReadModeElementType
#define hipResourceTypeArray cudaResourceTypeArray
/* Every NVIDIA GPU has textures, so this is never 0. */
#define hipDeviceAttributeImageSupport cudaDevAttrMaxTexture2DWidth

/* Modules, as the libraries of CUDA 12.8. Unlike cuModule*, they link without the driver. */
#define hipFunction_t cudaKernel_t
#define hipModule_t cudaLibrary_t
#define hipModuleGetFunction cudaLibraryGetKernel
#define hipModuleUnload cudaLibraryUnload
#define hipModuleLoadData(module, code)                                                            \
    cudaLibraryLoadData(module, code, NULL, NULL, 0, NULL, NULL, 0)

static inline cudaError_t hipModuleLaunchKernel(const void *kernel, unsigned grid_x,
                                                unsigned grid_y, unsigned grid_z, unsigned block_x,
                                                unsigned block_y, unsigned block_z,
                                                unsigned shared_bytes, cudaStream_t stream,
                                                void **arguments, void **packed_arguments)
{
    dim3 grid = {grid_x, grid_y, grid_z}, block = {block_x, block_y, block_z};
    if (packed_arguments)
        return cudaErrorNotSupported;
    return cudaLaunchKernel(kernel, grid, block, arguments, shared_bytes, stream);
}

/* CUDA has this only as a C++ template. Finds the largest block that gives the most threads. */
static inline cudaError_t hipOccupancyMaxPotentialBlockSize(int *grid_size, int *block_size,
                                                            const void *kernel, size_t shared_bytes,
                                                            int block_size_limit)
{
    *grid_size = *block_size = 0;
    int device = 0, multiprocessors = 0;
    struct cudaFuncAttributes attributes;
    cudaError_t error;
    if ((error = cudaFuncGetAttributes(&attributes, kernel)) || (error = cudaGetDevice(&device)) ||
        (error = cudaDeviceGetAttribute(&multiprocessors, cudaDevAttrMultiProcessorCount, device)))
        return error;

    int largest = attributes.maxThreadsPerBlock;
    if (block_size_limit > 0 && block_size_limit < largest)
        largest = block_size_limit;
    for (int size = largest, blocks = 0; size > 0 && !error; size = (size - 1) / 32 * 32) {
        error = cudaOccupancyMaxActiveBlocksPerMultiprocessor(&blocks, kernel, size, shared_bytes);
        if (blocks * multiprocessors * size > *grid_size * *block_size) {
            *grid_size = blocks * multiprocessors;
            *block_size = size;
        }
    }
    return error;
}

#endif
