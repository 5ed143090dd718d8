/* How calls get along with threads, graphs and the caller's own HIP errors. */
#include <stdlib.h>
#include <threads.h>

#include "gpu-tests.h"

enum {
    THREADS = 4,
    CALLS_A_THREAD = 3,
    ELEMENTS = 150000
};

/* A transposition with its buffers, a stream of its own, and the result that it should give. */
struct task {
    struct transposition t;
    char *dst, *src, *before, *after;
    hipStream_t stream;
    int device;
};

static struct task start_task(size_t element_size)
{
    struct task task = {.t = random_transposition(PACKED, element_size, ELEMENTS)};
    size_t bytes = destination_end(&task.t);
    char *input = random_bytes(source_end(&task.t));

    task.before = host_buffer(bytes);
    task.after = host_buffer(bytes);
    task.dst = device_buffer(bytes);
    task.src = copy_to_device(input, source_end(&task.t));
    reference_transpose(&task.t, task.after, input);
    HIP_CHECK(hipGetDevice(&task.device));
    HIP_CHECK(hipStreamCreateWithFlags(&task.stream, hipStreamNonBlocking));
    free(input);
    return task;
}

static bool output_is(const struct task *task, const char *expected)
{
    HIP_CHECK(hipStreamSynchronize(task->stream));
    return device_matches(task->dst, expected, destination_end(&task->t), describe(&task->t));
}

/* Returns whether the result was right. */
static bool finish_task(struct task *task)
{
    bool right = output_is(task, task->after);

    HIP_CHECK(hipStreamDestroy(task->stream));
    HIP_CHECK(hipFree(task->src));
    HIP_CHECK(hipFree(task->dst));
    free(task->before);
    free(task->after);
    return right;
}

static hips_status call(const struct task *task)
{
    return call_transpose(&task->t, task->dst, task->src, task->stream);
}

static int call_repeatedly(void *task)
{
    int failures = hipSetDevice(((struct task *)task)->device) != hipSuccess;

    for (int i = 0; i < CALLS_A_THREAD; i++)
        failures += call(task) != HIPS_SUCCESS;
    return failures;
}

void test_threads(void)
{
    struct task tasks[THREADS];
    thrd_t threads[THREADS];
    size_t wrong = 0;

    for (int i = 0; i < THREADS; i++)
        tasks[i] = start_task(1 + i % 2);
    for (int i = 0; i < THREADS; i++)
        if (thrd_create(&threads[i], call_repeatedly, &tasks[i]) != thrd_success)
            sample_fail("cannot start a thread");
    for (int i = 0; i < THREADS; i++) {
        int failures = 1;

        thrd_join(threads[i], &failures);
        wrong += failures + !finish_task(&tasks[i]);
    }
    expect_no_errors(wrong, "%d threads at once, each on its own stream", THREADS);
}

void test_graph_capture(void)
{
    struct task task = start_task(2);
    hipGraph_t graph;
    hipGraphExec_t executable;

    HIP_CHECK(hipStreamBeginCapture(task.stream, hipStreamCaptureModeGlobal));
    require_success(call(&task), "under capture");
    HIP_CHECK(hipStreamEndCapture(task.stream, &graph));
    expect(output_is(&task, task.before), "a captured call does nothing yet");

    HIP_CHECK(hipGraphInstantiate(&executable, graph, NULL, NULL, 0));
    HIP_CHECK(hipGraphLaunch(executable, task.stream));
    expect(finish_task(&task), "its graph transposes");
    HIP_CHECK(hipGraphExecDestroy(executable));
    HIP_CHECK(hipGraphDestroy(graph));
}

static bool cause_error(void)
{
    return hipSetDevice(-1) != hipSuccess;
}

void test_earlier_error(void)
{
    struct task task = start_task(4);
    int device;

    /* Older ROCm forgets an error at any later call. The library must be no worse than that. */
    bool caused = cause_error();
    HIP_CHECK(hipGetDevice(&device));
    hipError_t after_other_call = hipGetLastError();

    caused &= cause_error();
    hips_status status = call(&task);
    hipError_t after_library_call = hipGetLastError();

    expect(caused && status == HIPS_SUCCESS && finish_task(&task),
           "an earlier HIP error of the caller's is not reported");
    expect(after_library_call == after_other_call, "it stays pending, as after any HIP call");
}
