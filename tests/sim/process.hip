/* Usage: process STEP...
 * Does to its own process what real programs do, around some use of the GPU. A step that gets a
 * wrong result exits with status 4. */
#include <dlfcn.h>
#include <fcntl.h>
#include <setjmp.h>
#include <signal.h>
#include <sys/mman.h>
#include <sys/resource.h>
#include <unistd.h>

#include "cases.h"

static void require(bool holds)
{
    if (!holds)
        exit(4);
}

/* The delay lets the host get far ahead. */
__global__ void store_late(int *data, int index, int delay)
{
    for (volatile int i = 0; i < delay; i++)
        continue;
    data[index] = 42;
}

__global__ void await_flag(volatile int *flag)
{
    while (!*flag)
        continue;
}

__global__ void insist(bool holds)
{
    if (!holds)
        __builtin_trap();
}

static void work()
{
    int *data = allocate<int>(1 << 18);
    store_late<<<1, 1>>>(data, 7, 0);
    require(value_at(data + 7) == 42);
}

static void queue_overrun()
{
    store_late<<<1, 1>>>(allocate<int>(8), 8, 300000);
}

static int *flag;

static void queue_endless()
{
    hipStream_t stream;
    check(hipStreamCreateWithFlags(&stream, hipStreamNonBlocking));
    flag = allocate_pinned<int>(1);
    *flag = 0;
    await_flag<<<1, 1, 0, stream>>>(flag);
}

static void raise_flag()
{
    __atomic_store_n(flag, 1, __ATOMIC_RELEASE);
}

/* Every free descriptor below 20 now leads to the file. */
static void open_data_file()
{
    for (int descriptor = 0; descriptor >= 0 && descriptor < 20;)
        descriptor = open("data", O_RDWR);
}

static void use_up_descriptors()
{
    const rlimit few = {24, 24};
    require(setrlimit(RLIMIT_NOFILE, &few) == 0);
    while (open("/dev/null", O_RDONLY) >= 0)
        continue;
}

static void log_between_copies()
{
    int *data = allocate_zeros<int>(1);
    for (int i = 0; i < 50000; i++)
        fprintf(stderr, "line %d of a long log, which must not land on the GPU\n", i);
    require(value_at(data) == 0);
}

static void allocate_many()
{
    int *last = nullptr;
    for (int i = 0; i < 70000; i++)
        last = allocate<int>(64);
    store_late<<<1, 1>>>(last, 63, 0);
    require(value_at(last + 63) == 42);
    puts("allocated");
    store_late<<<1, 1>>>(last, 1024, 0);
}

static long mapped_pages()
{
    char text[32] = "";
    FILE *file = fopen("/proc/self/statm", "r");
    require(file && fgets(text, sizeof text, file));
    fclose(file);
    return strtol(text, nullptr, 10);
}

/* hipFree would wait for every kernel. HSA's own function does not. */
static int free_in_hsa(void *pointer)
{
    return reinterpret_cast<int (*)(void *)>(dlsym(RTLD_DEFAULT, "hsa_amd_memory_pool_free"))(
        pointer);
}

static void allocate_and_free_a_terabyte()
{
    enum {
        GIBIBYTE = 1 << 30
    };
    long before = mapped_pages();
    for (int i = 0; i < 4096; i++)
        require(free_in_hsa(allocate<char>(GIBIBYTE / 4)) == 0);
    require((mapped_pages() - before) * getpagesize() < 16L * GIBIBYTE);
}

static void free_twice()
{
    int *data = allocate<int>(100);
    free_in_hsa(data);
    free_in_hsa(data);
}

static void read_after(hipError_t (*release)(void *), int *data)
{
    check(release(data));
    printf("%d\n", *static_cast<volatile int *>(data + 2));
}

static void read_freed_managed()
{
    int *data;
    check(hipMallocManaged(&data, 400));
    read_after(hipFree, data);
}

/* As a garbage collector does. */
static void recover_from_own_fault()
{
    static sigjmp_buf recovered;
    signal(SIGSEGV, [](int) { siglongjmp(recovered, 1); });
    check(hipFree(allocate<int>(1)));
    void *closed = mmap(nullptr, 1, PROT_NONE, MAP_PRIVATE | MAP_ANONYMOUS, -1, 0);
    if (!sigsetjmp(recovered, 1))
        exit(*static_cast<volatile char *>(closed) + 4);
}

__global__ void count_in_turn(unsigned *turn)
{
    while (__hip_atomic_load(turn, __ATOMIC_ACQUIRE, __HIP_MEMORY_SCOPE_AGENT) != blockIdx.x)
        continue;
    __hip_atomic_store(turn, blockIdx.x + 1, __ATOMIC_RELEASE, __HIP_MEMORY_SCOPE_AGENT);
}

static void chain_blocks()
{
    unsigned *turn = allocate_zeros<unsigned>(1);
    count_in_turn<<<200000, 1>>>(turn);
    require(value_at(turn) == 200000);
}

__global__ void interrupt_and_wait(volatile int *done)
{
    if (threadIdx.x == 64)
        *done = 1;
    if (threadIdx.x == 0) {
        __builtin_amdgcn_s_sendmsg(1, 0);
        while (!*done)
            __builtin_amdgcn_s_sleep(1);
    }
}

static void wait_for_wave_after_interrupt()
{
    interrupt_and_wait<<<1, 128>>>(allocate_zeros<int>(1));
}

static void use_pageable_memory()
{
    static int on_host[3000];
    store_late<<<1, 1>>>(on_host, 2999, 0);
    check(hipDeviceSynchronize());
    require(on_host[2999] == 42);
}

static const struct {
    const char *name;
    void (*run)();
} steps[] = {
    {"work", work},
    {"overrun", queue_overrun},
    {"endless", queue_endless},
    {"trap", [] { insist<<<1, 1>>>(false); }},
    {"copy", [] { value_at(allocate_zeros<int>(1 << 20)); }},
    {"sync", [] { check(hipDeviceSynchronize()); }},
    {"raise-flag", raise_flag},
    {"raise-flag-at-exit", [] { atexit(raise_flag); }},
    {"_exit", [] { _exit(0); }},
    {"quick_exit", [] { quick_exit(0); }},
    {"exit-on-abort", [] { signal(SIGABRT, [](int) { _exit(5); }); }},
    {"look-for-gpu", [] { require(access("/dev/kfd", F_OK) == 0); }},
    {"close-stderr", [] { close(STDERR_FILENO); }},
    {"close-others", [] { closefrom(STDERR_FILENO + 1); }},
    {"open-data", open_data_file},
    {"use-up-descriptors", use_up_descriptors},
    {"clear-environment", [] { *environ = nullptr; }},
    {"log", log_between_copies},
    {"many", allocate_many},
    {"terabyte", allocate_and_free_a_terabyte},
    {"free-twice", free_twice},
    {"read-freed-pinned", [] { read_after(hipHostFree, allocate_pinned<int>(100)); }},
    {"read-freed-device", [] { read_after(hipFree, allocate<int>(100)); }},
    {"read-freed-managed", read_freed_managed},
    {"own-fault", recover_from_own_fault},
    {"chain", chain_blocks},
    {"interrupt", wait_for_wave_after_interrupt},
    {"pageable", use_pageable_memory},
};

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        const auto *step = steps, *end = steps + sizeof steps / sizeof *steps;
        while (step < end && strcmp(step->name, argv[i]) != 0)
            step++;
        if (step == end)
            return 2;
        step->run();
    }
    return 0;
}
