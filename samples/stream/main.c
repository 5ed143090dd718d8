#include <stdlib.h>
#include <string.h>

#include "sample.h"

enum {
    STREAMS = 2
};

hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols,
                            bool dynamic, hipStream_t stream);

struct job {
    hipStream_t stream;
    void *host_input, *host_output;
    float *device_input, *device_output;
};

/* A copy can only be asynchronous if its host memory is pinned, so that it cannot be paged out. */
static void *move_to_pinned_memory(void *pageable, size_t bytes)
{
    void *pinned;
    HIP_CHECK(hipHostMalloc(&pinned, bytes > 0 ? bytes : 1, hipHostMallocDefault));
    memcpy(pinned, pageable, bytes);
    free(pageable);
    return pinned;
}

static struct job create_job(struct shape shape, size_t first_number)
{
    size_t bytes = matrix_bytes(shape);
    struct job job = {
        .host_input = move_to_pinned_memory(numbered_matrix(shape, first_number), bytes),
        .host_output = move_to_pinned_memory(host_buffer(bytes), bytes),
        .device_input = device_buffer(bytes),
        .device_output = device_buffer(bytes),
    };
    HIP_CHECK(hipStreamCreate(&job.stream));
    return job;
}

/* None of these calls waits. The stream runs them in order, while other streams run theirs. */
static void enqueue_job(const struct job *job, struct shape shape, bool dynamic)
{
    size_t bytes = matrix_bytes(shape);
    HIP_CHECK(hipMemcpyAsync(job->device_input, job->host_input, bytes, hipMemcpyHostToDevice,
                             job->stream));
    HIP_CHECK(launch_transpose(job->device_output, job->device_input, shape.rows, shape.cols,
                               dynamic, job->stream));
    HIP_CHECK(hipMemcpyAsync(job->host_output, job->device_output, bytes, hipMemcpyDeviceToHost,
                             job->stream));
}

static void destroy_job(const struct job *job)
{
    HIP_CHECK(hipStreamDestroy(job->stream));
    HIP_CHECK(hipFree(job->device_output));
    HIP_CHECK(hipFree(job->device_input));
    HIP_CHECK(hipHostFree(job->host_output));
    HIP_CHECK(hipHostFree(job->host_input));
}

static void transpose_on_two_streams(struct shape shape)
{
    struct job jobs[STREAMS] = {create_job(shape, 1), create_job(shape, 1000000)};

    /* Only for the test's sake: reading a result too early must not work by luck. */
    delay_stream(jobs[0].stream);

    enqueue_job(&jobs[0], shape, false);
    enqueue_job(&jobs[1], shape, true);

    for (int i = 0; i < STREAMS; i++) {
        /* Until its stream has finished, the output is not ours to read. */
        HIP_CHECK(hipStreamSynchronize(jobs[i].stream));
        expect_transposed(jobs[i].host_output, jobs[i].host_input, shape);
    }
    for (int i = 0; i < STREAMS; i++)
        destroy_job(&jobs[i]);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Transposes two matrices at once, on two streams.",
                                  .shape = {32, 32}});
    for (struct shape shape; sample_next_shape(&shape);)
        transpose_on_two_streams(shape);
    return sample_finish();
}
