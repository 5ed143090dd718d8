/* Usage: host bug|fixed
 * Runs cases in which the host touches memory that it must not, or their mended twins, and names
 * each on stderr first. */
#include <fcntl.h>
#include <unistd.h>

#include "cases.h"

enum {
    THREADS = 96, /* so that a wave of 64 is only half full */
    BLOCKS = 50,
    ALL = THREADS * BLOCKS,
};

typedef unsigned quad __attribute__((ext_vector_type(4)));

#define INDEX int(__builtin_amdgcn_workgroup_id_x() * THREADS + __builtin_amdgcn_workitem_id_x())

template <typename T, int STEP> __global__ void fill(T *data)
{
    data[INDEX * STEP % ALL] = T(1);
}

template <typename T> __global__ void take(T *to, const T *from)
{
    to[INDEX] = from[INDEX];
}

template <typename T> static T *allocate_managed(size_t count)
{
    T *pointer;
    check(hipMallocManaged(&pointer, count * sizeof(T)));
    memset(pointer, 0, count * sizeof(T));
    return pointer;
}

static void require(bool condition)
{
    if (!condition)
        exit(4);
}

#define READ(pointer) (*reinterpret_cast<volatile char *>(pointer))

static void wait_unless(bool bug)
{
    if (!bug)
        check(hipDeviceSynchronize());
}

static void device_read(bool bug)
{
    int *data = allocate_zeros<int>(ALL);
    require((bug ? READ(data + 63) : value_at(data + 63)) == 0); /* bug: device read */
}

static void device_write(bool bug)
{
    char *data = allocate<char>(5 << 20);
    if (bug)
        memset(data + (4 << 20), 0, 100);
    else
        check(hipMemset(data + (4 << 20), 0, 100));
}

static void device_fine_grained(bool bug)
{
    void *data;
    check(hipExtMallocWithFlags(&data, 64,
                                bug ? hipDeviceMallocDefault : hipDeviceMallocFinegrained));
    READ(data) = 1;
}

template <typename T, int STEP> static void early_read(bool bug)
{
    T *data = allocate_managed<T>(ALL);
    fill<T, STEP><<<BLOCKS, THREADS>>>(data);
    wait_unless(bug);
    READ(data + ALL - 1); /* bug: early read */
    check(hipFree(data));
}

template <typename T> static void early_refill(bool bug)
{
    T *input = allocate_managed<T>(ALL);
    take<<<BLOCKS, THREADS>>>(allocate<T>(ALL), input);
    READ(input);
    wait_unless(bug);
    READ(input) = 1;
}

__global__ void answer_late(int *result, long delay)
{
    for (long i = 0; i < delay; i++)
        __builtin_amdgcn_s_sleep(1);
    *result = 42;
}

static void host_comes_first(bool bug)
{
    int *result = allocate_pinned<int>(1);
    answer_late<<<1, 1>>>(result, 2000);
    wait_unless(bug);
    READ(result);
}

/* From ROCm 7 on, these need a driver that can map the program's own memory at its address. */
#if HIP_VERSION_MAJOR < 7
__managed__ int answer;

__global__ void set_answer()
{
    answer = 42;
}

static void managed_variable(bool bug)
{
    set_answer<<<1, 1>>>();
    wait_unless(bug);
    READ(&answer);
}
#endif

static void copy_not_awaited(bool bug)
{
    int *result = allocate_pinned<int>(ALL);
    int *data = allocate_zeros<int>(ALL);
    check(hipMemcpyAsync(result, data, ALL * sizeof(int), hipMemcpyDefault)); /* bug: copy */
    wait_unless(bug);
    READ(result);
}

static void source_of_copy_refilled(bool bug)
{
    int *input = allocate_managed<int>(ALL), *data = allocate<int>(ALL);
    hipEvent_t copied;
    check(hipEventCreate(&copied));
    check(hipMemcpyAsync(data, input, ALL * sizeof(int), hipMemcpyDefault));
    check(hipEventRecord(copied));
    fill<int, 1><<<BLOCKS, THREADS>>>(data);
    if (!bug)
        check(hipEventSynchronize(copied));
    READ(input) = 1;
}

static void wrong_stream_awaited(bool bug)
{
    hipStream_t streams[2];
    for (hipStream_t &stream : streams)
        check(hipStreamCreate(&stream));
    int *data = allocate_pinned<int>(2 * ALL);
    fill<int, 1><<<BLOCKS, THREADS, 0, streams[0]>>>(data);
    fill<int, 1><<<BLOCKS, THREADS, 0, streams[1]>>>(data + ALL);
    check(hipStreamSynchronize(streams[bug]));
    READ(data + ALL - 1); /* on a page that both write */
    READ(data);
}

static void callback_before_kernel(bool bug)
{
    int *data = allocate_pinned<int>(ALL);
    hipStream_t streams[2];
    for (hipStream_t &stream : streams)
        check(hipStreamCreate(&stream));
    fill<int, 1><<<BLOCKS, THREADS, 0, streams[0]>>>(data);
    check(hipStreamAddCallback(
        streams[bug], [](hipStream_t, hipError_t, void *result) { READ(result); }, data, 0));
    check(hipStreamSynchronize(streams[1]));
}

/* The kernel has the even elements, and the host the odd ones. */
__global__ void fill_even(int *data, bool also_odd)
{
    data[2 * INDEX] = 1;
    if (also_odd)
        data[2 * INDEX + 1] = 1;
}

static void shared_page(bool bug)
{
    int *data = allocate_managed<int>(2 * ALL), zeros = open("/dev/zero", O_RDONLY);
    fill_even<<<BLOCKS, THREADS>>>(data, bug);
    READ(data + 1) = 2;
    require(read(zeros, data + 3, sizeof(int)) == sizeof(int));
    close(zeros);
}

enum publication {
    FENCE,
    VOLATILE,
    ATOMIC,
    RELEASE,
};

template <publication HOW> __global__ void publish(int *flag, int *result)
{
    *result = 1;
    if (HOW == FENCE)
        __builtin_amdgcn_fence(__ATOMIC_SEQ_CST, "");
    if (HOW == FENCE)
        *flag = 1;
    if (HOW == VOLATILE)
        *static_cast<volatile int *>(flag) = 1;
    if (HOW == ATOMIC)
        __hip_atomic_fetch_add(flag, 1, __ATOMIC_RELAXED, __HIP_MEMORY_SCOPE_SYSTEM);
    if (HOW == RELEASE)
        __hip_atomic_store(flag, 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_SYSTEM);
}

/* The flag speaks only for what comes before it. */
template <publication HOW> static void polled_flag(bool bug)
{
    int *data = allocate_managed<int>(ALL), *flag = allocate_managed<int>(1);
    int *result = allocate<int>(1);
    if (bug)
        publish<HOW><<<1, 1>>>(flag, result);
    fill<int, 1><<<BLOCKS, THREADS>>>(data);
    if (!bug)
        publish<HOW><<<1, 1>>>(flag, result);
    while (!READ(flag))
        continue;
    READ(data);
}

__global__ void raise_flag(int *flag)
{
    *flag = 1;
}

/* On most targets this is also what a relaxed atomic store compiles to. */
static void polled_coherent_flag(bool bug)
{
    int *flag;
    check(
        hipHostMalloc(&flag, sizeof *flag, bug ? hipHostMallocNonCoherent : hipHostMallocCoherent));
    *flag = 0;
    raise_flag<<<1, 1>>>(flag);
    while (!READ(flag))
        continue;
}

__global__ void await_flag(const volatile int *flag)
{
    while (!*flag)
        continue;
}

static void kernel_waits_for_host(bool bug)
{
    int *data = allocate_managed<int>(ALL), *flag = allocate_managed<int>(1);
    await_flag<<<1, 1>>>(flag);
    READ(flag) = 1;
    fill<int, 1><<<BLOCKS, THREADS>>>(data);
    wait_unless(bug);
    READ(data);
}

static void run(const char *name, void (*test)(bool), bool bug)
{
    fprintf(stderr, "case %s\n", name);
    test(bug);
    check(hipDeviceSynchronize());
}

#define RUN(...) run(#__VA_ARGS__, __VA_ARGS__, argc == 2 && strcmp(argv[1], "bug") == 0)

int main(int argc, char **argv)
{
    RUN(device_read);
    RUN(device_write);
    RUN(device_fine_grained);
    RUN(early_read<char, 1>);
    RUN(early_read<short, 7>);
    RUN(early_read<int, 1>);
    RUN(early_read<quad, 1>);
    RUN(early_refill<char>);
    RUN(early_refill<long>);
    RUN(host_comes_first);
#if HIP_VERSION_MAJOR < 7
    RUN(managed_variable);
#endif
    RUN(copy_not_awaited);
    RUN(source_of_copy_refilled);
    RUN(wrong_stream_awaited);
    RUN(callback_before_kernel);
    RUN(shared_page);
    RUN(polled_flag<FENCE>);
    RUN(polled_flag<VOLATILE>);
    RUN(polled_flag<ATOMIC>);
    RUN(polled_flag<RELEASE>);
    RUN(polled_coherent_flag);
    RUN(kernel_waits_for_host);
    return 0;
}
