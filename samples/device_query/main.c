#include "sample.h"

#define MIB (1024 * 1024)

hipError_t launch_count_lanes(int *lanes, unsigned threads, size_t shared_bytes);

static void list_devices(void)
{
    int count;
    HIP_CHECK(hipGetDeviceCount(&count));
    for (int device = 0; device < count; device++) {
        hipDeviceProp_t gpu;
        HIP_CHECK(hipGetDeviceProperties(&gpu, device));
        tap_comment("GPU %d of %d: %s, on PCI bus %02x", device, count, gpu.name, gpu.pciBusID);
    }
}

static void describe(int device, const hipDeviceProp_t *gpu)
{
    /* One fact can be asked for by itself, which is quicker than asking for all. */
    int kilohertz;
    HIP_CHECK(hipDeviceGetAttribute(&kilohertz, hipDeviceAttributeClockRate, device));
    /* Calls that name no device are about the current one. */
    size_t free_bytes, total_bytes;
    HIP_CHECK(hipMemGetInfo(&free_bytes, &total_bytes));

    tap_comment("multiprocessors          %d, at %d MHz", gpu->multiProcessorCount,
                kilohertz / 1000);
    tap_comment("memory                   %zu MiB, %zu free", total_bytes / MIB, free_bytes / MIB);
    tap_comment("L2 cache                 %d KiB", gpu->l2CacheSize / 1024);
    tap_comment("lanes per wave           %d", gpu->warpSize);
    tap_comment("threads per block        %d", gpu->maxThreadsPerBlock);
    tap_comment("shared memory per block  %zu KiB", gpu->sharedMemPerBlock / 1024);
    tap_comment("largest block            %d x %d x %d", gpu->maxThreadsDim[0],
                gpu->maxThreadsDim[1], gpu->maxThreadsDim[2]);
    tap_comment("largest grid             %d x %d x %d", gpu->maxGridSize[0], gpu->maxGridSize[1],
                gpu->maxGridSize[2]);
}

static void try_the_limits(const hipDeviceProp_t *gpu)
{
    int *device_lanes = device_buffer(sizeof(int));
    HIP_CHECK(launch_count_lanes(device_lanes, gpu->maxThreadsPerBlock, gpu->sharedMemPerBlock));
    expect_device_ints(device_lanes, &gpu->warpSize, 1,
                       "the largest block runs, in waves of the reported size");
    HIP_CHECK(hipFree(device_lanes));
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Describes the GPU and tries its limits."});
    list_devices();

    /* sample_start has made the GPU of --device the current one, by hipSetDevice. */
    int device;
    hipDeviceProp_t gpu;
    HIP_CHECK(hipGetDevice(&device));
    HIP_CHECK(hipGetDeviceProperties(&gpu, device));
    describe(device, &gpu);
    try_the_limits(&gpu);
    return sample_finish();
}
