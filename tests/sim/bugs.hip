/* Usage: bugs CASE|clean
 * Runs a kernel with a planted bug, or the twins of all of them without it. The tests find a bug's
 * line by the comment that names it. */
#include "cases.h"

enum {
    COUNT = 101,
    THREADS = 128,
};

template <typename T> __global__ void fill(T *data, int first, int end)
{
    int i = first + int(blockIdx.x * blockDim.x + threadIdx.x);
    if (i < end)
        data[i] = 1; /* bug: fill */
}

static void overrun(bool bug)
{
    fill<<<2, 64>>>(allocate<char>(COUNT), 0, COUNT + bug);
}

static void underrun(bool bug)
{
    fill<<<2, 64>>>(allocate<int>(COUNT), -bug, COUNT);
}

static void straddle(bool bug)
{
    fill<<<1, THREADS>>>(reinterpret_cast<int *>(allocate<char>(4 * THREADS - bug)), 0, THREADS);
}

static void pinned_overrun(bool bug)
{
    fill<<<2, 64>>>(allocate_pinned<int>(COUNT), 0, COUNT + bug);
}

static void managed_overrun(bool bug)
{
    int *data;
    check(hipMallocManaged(&data, COUNT * sizeof *data));
    fill<<<2, 64>>>(data, 0, COUNT + bug);
}

__global__ void read_one(int *result, const int *__restrict__ data, int index)
{
    *result = data[index]; /* bug: read_one */
}

static void uniform_overrun(bool bug)
{
    read_one<<<1, 1>>>(allocate<int>(1), allocate<int>(COUNT), COUNT - !bug);
}

static void use_after_free(bool bug)
{
    int *old = allocate<int>(COUNT);
    fill<<<2, 64>>>(old, 0, COUNT);
    check(hipFree(old));
    int *fresh = allocate<int>(COUNT);
    fill<<<2, 64>>>(bug ? old : fresh, 0, COUNT);
}

static void host_pointer(bool bug)
{
    static int on_host[COUNT];
    fill<<<2, 64>>>(bug ? on_host : allocate<int>(COUNT), 0, COUNT);
}

__global__ void use_local(int *data, int index)
{
    volatile int local[8] = {0};
    *data = local[index];
}

static void local_overrun(bool bug)
{
    use_local<<<1, 1>>>(allocate<int>(1), bug ? 100000 : 7);
}

enum shared_bug {
    NONE,
    READ_AFTER_WRITE,
    WRITE_AFTER_READ,
    WRITE_AFTER_WRITE,
    ATOMIC_AFTER_WRITE,
    UNWRITTEN,
    SHARED_OVERRUN,
};

/* Without a bug, it does what is allowed and only looks like a race. */
__global__ void use_shared(int *data, shared_bug bug)
{
    extern __shared__ int words[];
    int t = int(threadIdx.x), *flag = &words[THREADS], *total = flag + 1;
    char *bytes = reinterpret_cast<char *>(total + 1);
    data += blockIdx.x * THREADS;

    if (bug != UNWRITTEN || t != 70)
        words[t] = t;
    if (bug != READ_AFTER_WRITE)
        __syncthreads();
    data[t] = words[t] + words[bug == WRITE_AFTER_READ ? THREADS - 1 : t / 2]; /* bug: read */
    if (bug != WRITE_AFTER_READ)
        __syncthreads();
    words[t] = -t; /* bug: rewrite */

    *flag = bug == WRITE_AFTER_WRITE ? t / 64 : 1;            /* bug: flag */
    bytes[t % 64 * 2 + t / 64 + (bug == SHARED_OVERRUN)] = 1; /* bug: bytes */
    if (t == 0)
        *total = 0;
    if (bug != ATOMIC_AFTER_WRITE)
        __syncthreads();
    atomicAdd(total, 1); /* bug: atomic */

    __syncthreads();
    for (int seen = *flag, old; (old = atomicCAS(flag, seen, seen + 1)) != seen;)
        seen = old;
}

template <shared_bug BUG> static void shared(bool bug)
{
    size_t bytes = (THREADS + 2) * sizeof(int) + THREADS;
    int *data = allocate<int>(2 * THREADS);
    use_shared<<<2, THREADS, bytes>>>(data, bug ? BUG : NONE);
    value_at(data + 70);
}

__global__ void spin(volatile int *flag, bool forever)
{
    *flag = forever;
    if (threadIdx.x >= 64)
        while (*flag) /* bug: spin */
            continue;
    __syncthreads();
}

static void hang(bool bug)
{
    spin<<<1, THREADS>>>(allocate<int>(1), bug);
}

__global__ void insist(bool holds)
{
    if (!holds) {
        printf("about to trap\n");
        __builtin_trap();
    }
}

static void trap(bool bug)
{
    insist<<<1, 1>>>(!bug);
}

__global__ void halt(bool does)
{
    if (does)
        asm volatile("s_sethalt 1");
}

static void unknown_instruction(bool bug)
{
    halt<<<1, 1>>>(bug);
}

/* For --stats. The stride sets both the use of cache lines and the bank conflicts. */
template <int STRIDE> __global__ void strided(int *data)
{
    __shared__ int words[64 * STRIDE];
    words[threadIdx.x * STRIDE] = data[threadIdx.x * STRIDE];
    __syncthreads();
    data[threadIdx.x * STRIDE] = words[(threadIdx.x ^ 1) * STRIDE];
}

static void strides(bool)
{
    int *data = allocate<int>(64 * 32);
    strided<1><<<1, 64>>>(data);
    strided<32><<<1, 64>>>(data);
    strided<32><<<1, 64>>>(data);
}

static void list_devices(bool)
{
    int count;
    check(hipGetDeviceCount(&count));
    for (int i = 0; i < count; i++) {
        hipDeviceProp_t device;
        check(hipGetDeviceProperties(&device, i));
        printf("%s, %s, wave %d\n", device.name, device.gcnArchName, device.warpSize);
    }
}

static const struct {
    const char *name;
    void (*run)(bool bug);
} cases[] = {
    {"overrun", overrun},
    {"underrun", underrun},
    {"straddle", straddle},
    {"pinned-overrun", pinned_overrun},
    {"managed-overrun", managed_overrun},
    {"uniform-overrun", uniform_overrun},
    {"use-after-free", use_after_free},
    {"host-pointer", host_pointer},
    {"local-overrun", local_overrun},
    {"read-after-write", shared<READ_AFTER_WRITE>},
    {"write-after-read", shared<WRITE_AFTER_READ>},
    {"write-after-write", shared<WRITE_AFTER_WRITE>},
    {"atomic-after-write", shared<ATOMIC_AFTER_WRITE>},
    {"unwritten", shared<UNWRITTEN>},
    {"shared-overrun", shared<SHARED_OVERRUN>},
    {"hang", hang},
    {"trap", trap},
    {"unknown-instruction", unknown_instruction},
    {"strides", strides},
    {"devices", list_devices},
};

int main(int argc, char **argv)
{
    bool clean = argc == 2 && strcmp(argv[1], "clean") == 0;
    for (const auto &each : cases) {
        if (clean || (argc == 2 && strcmp(argv[1], each.name) == 0)) {
            each.run(!clean);
            if (each.run != list_devices)
                check(hipDeviceSynchronize());
            printf("%s: done\n", each.name);
        }
    }
    return 0;
}
