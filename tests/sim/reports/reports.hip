/* Usage: reports [mended] CASE...
 * Runs kernels with planted bugs, or their twins without them, for the tests of how bugs are
 * reported. The tests find a line by the comment that names it. */
#include <dlfcn.h>
#include <stdint.h>

#include "../cases.h"

enum {
    COUNT = 100,
    THREADS = 128,
};

static bool bug = true;

extern "C" __global__ void fill(int *data, long first)
{
    data[first + threadIdx.x] = 1; /* line: fill */
}

static void overrun()
{
    int *data;
    check(hipMalloc(&data, COUNT * sizeof *data)); /* line: allocation */
    for (int i = 0; i < 3; i++)
        fill<<<1, COUNT + 2 * bug>>>(data, 0); /* line: launch */
}

__attribute__((noinline)) static void fill_one(int *data, long index)
{
    fill<<<1, 1>>>(data, index);
    check(hipGetLastError());
}

/* The two stacks differ in one return address. */
static void second_call()
{
    int *data = allocate<int>(1);
    fill_one(data, 0);
    fill_one(data, bug); /* line: second call */
    check(hipDeviceSynchronize());
}

static void use_after_free()
{
    int *data = allocate<int>(COUNT);
    check(hipFree(data)); /* line: free */
    fill<<<1, COUNT>>>(bug ? data : allocate<int>(COUNT), 0);
}

static void host_pointer()
{
    static int on_host[COUNT];
    fill<<<1, COUNT>>>(bug ? on_host : allocate<int>(COUNT), 0);
}

static void null_pointer()
{
    fill<<<1, COUNT>>>(bug ? nullptr : allocate<int>(COUNT), 0);
}

template <long FIRST> static void wrapped()
{
    fill<<<1, 1>>>(allocate<int>(COUNT), bug ? FIRST : 0);
}

__global__ void count(int *counts, int index)
{
    atomicAdd(&counts[index], 1); /* line: atomic */
}

static void atomic()
{
    count<<<1, 1>>>(allocate_zeros<int>(COUNT), COUNT - !bug);
}

template <int N> struct nested : nested<N - 1> {
};
template <> struct nested<0> {
};

namespace outer
{
template <typename... T> __global__ void wordy(int *data)
{
    *data = 1;
}
} // namespace outer

static void long_name()
{
    using word = nested<9>;
    outer::wordy<word, word, word, word, word, word, word, word, word, word, word, word, word>
        <<<1, 1>>>(allocate<int>(1) + bug);
}

static void through_library()
{
    void *library = dlopen("./libmiddle.so.1", RTLD_NOW);
    auto launch = reinterpret_cast<void (*)(void *, void **)>(dlsym(library, "middle_launch"));
    int *data = allocate<int>(1);
    long first = bug;
    void *arguments[] = {&data, &first};
    launch(reinterpret_cast<void *>(fill), arguments); /* line: library */
    check(hipDeviceSynchronize());
}

/* As after compiling at run time, the image is gone by the time of the launch. */
static void freed_image()
{
    static char image[4 << 20];
    size_t size = fread(image, 1, sizeof image, stdin);
    void *copy = memcpy(malloc(size), image, size);
    hipModule_t module;
    hipFunction_t function;
    check(hipModuleLoadData(&module, copy));
    check(hipModuleGetFunction(&function, module, "fill"));
    memset(copy, 0, size);

    int *data = allocate<int>(1);
    long first = bug;
    void *arguments[] = {&data, &first};
    check(hipModuleLaunchKernel(function, 1, 1, 1, 1, 1, 1, 0, nullptr, arguments, nullptr));
    check(hipDeviceSynchronize());
    free(copy);
}

/* The other waves are at the barrier, or have not started. */
__global__ void break_down(int *data, bool halts, bool traps)
{
    if (threadIdx.x == THREADS / 2 && halts)
        asm volatile("s_sethalt 1");
    if (threadIdx.x == THREADS / 2 && traps)
        __builtin_trap();
    __syncthreads();
    if (threadIdx.x == 0)
        data[blockIdx.x] = 1;
}

template <bool HALTS> static void breakdown()
{
    int *data = allocate_zeros<int>(COUNT);
    break_down<<<COUNT, 2 * THREADS>>>(data, bug && HALTS, bug && !HALTS);
    printf("the broken launch wrote %d\n", value_at(data + COUNT - 1));
    break_down<<<COUNT, 2 * THREADS>>>(data, false, false);
    printf("the next launch wrote %d\n", value_at(data + COUNT - 1));
}

/* Each thread that leads 64 notes when it ran, before a barrier and after it. */
__global__ void take_tickets(int *next, int *tickets)
{
    unsigned thread = blockIdx.x * blockDim.x + threadIdx.x;
    for (int phase = 0; phase < 2; phase++) {
        if (thread % 64 == 0)
            tickets[phase * 8 + thread / 64] = atomicAdd(next, 1);
        __syncthreads();
    }
}

static void print_order(const char *name, unsigned blocks, int phase)
{
    int *tickets = allocate<int>(16);
    take_tickets<<<blocks, 8 * 64 / blocks>>>(allocate_zeros<int>(1), tickets);
    printf("%s:", name);
    for (int i = 0; i < 8; i++)
        printf(" %d", value_at(tickets + phase * 8 + i));
    printf("\n");
}

static void order()
{
    print_order("blocks", 8, 0);
    print_order("waves", 1, 0);
    print_order("waves after a barrier", 1, 1);
}

__global__ void wait_for_turn(unsigned *turn)
{
    if (threadIdx.x == 0)
        while (atomicCAS(turn, blockIdx.x, blockIdx.x + 1) != blockIdx.x)
            continue;
    __syncthreads();
}

static void chain()
{
    unsigned *turn = allocate_zeros<unsigned>(1);
    wait_for_turn<<<150, 1024>>>(turn);
    printf("%u blocks got through\n", value_at(turn));
}

static const struct {
    const char *name;
    void (*run)();
} cases[] = {
    {"overrun", overrun},
    {"second-call", second_call},
    {"use-after-free", use_after_free},
    {"host-pointer", host_pointer},
    {"null-pointer", null_pointer},
    {"signed-wrap", wrapped<5 - (1L << 32)>},
    {"unsigned-wrap", wrapped<UINT32_MAX>},
    {"atomic", atomic},
    {"long-name", long_name},
    {"library", through_library},
    {"freed-image", freed_image},
    {"unknown-instruction", breakdown<true>},
    {"trap", breakdown<false>},
    {"order", order},
    {"chain", chain},
};

int main(int argc, char **argv)
{
    for (int i = 1; i < argc; i++) {
        bug = bug && strcmp(argv[i], "mended") != 0;
        for (const auto &each : cases) {
            if (strcmp(argv[i], each.name) == 0) {
                each.run();
                check(hipDeviceSynchronize());
                printf("%s: done\n", each.name);
            }
        }
    }
    return 0;
}
