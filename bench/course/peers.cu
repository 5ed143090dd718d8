#include "peers.h"

#include <cub/cub.cuh>
#include <cublas_v2.h>
#include <thrust/iterator/counting_iterator.h>
#include <thrust/iterator/transform_iterator.h>

#include "monte_carlo_pi/dart.h"

hipError_t cub_sum(struct job job)
{
    return cub::DeviceReduce::Sum(job.scratch, job.scratch_bytes, (const int *)job.ints,
                                  (int *)job.output, (int)job.size);
}

struct score {
    __host__ __device__ int operator()(size_t dart) const
    {
        return dart_hits(dart);
    }
};

hipError_t cub_darts(struct job job)
{
    auto scores = thrust::make_transform_iterator(thrust::counting_iterator<size_t>(0), score());
    return cub::DeviceReduce::Sum(job.scratch, job.scratch_bytes, scores, (int *)job.output,
                                  (int)job.size);
}

hipError_t cub_scan(struct job job)
{
    return cub::DeviceScan::InclusiveSum(job.scratch, job.scratch_bytes, (const int *)job.ints,
                                         (int *)job.output, (int)job.size);
}

hipError_t cub_histogram(struct job job)
{
    return cub::DeviceHistogram::HistogramEven(job.scratch, job.scratch_bytes,
                                               (const unsigned char *)job.ints, (int *)job.output,
                                               257, 0, 256, (int)job.size);
}

hipError_t cub_sort(struct job job)
{
    return cub::DeviceRadixSort::SortKeys(job.scratch, job.scratch_bytes, (const int *)job.ints,
                                          (int *)job.output, (int)job.size);
}

hipError_t cublas_multiply(struct job job)
{
    static cublasHandle_t handle;
    if (!handle && cublasCreate(&handle) != CUBLAS_STATUS_SUCCESS)
        return cudaErrorInitializationError;

    const float one = 1, zero = 0, *a = (const float *)job.floats, *b = a + job.size * job.size;
    int n = (int)job.size;
    cublasStatus_t status = cublasSgemm(handle, CUBLAS_OP_N, CUBLAS_OP_N, n, n, n, &one, b, n, a, n,
                                        &zero, (float *)job.output, n);
    return status == CUBLAS_STATUS_SUCCESS ? cudaSuccess : cudaErrorUnknown;
}
