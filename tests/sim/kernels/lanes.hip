/* Operations across the lanes of a wave. */
#include "../gpu-test.h"

/* AMD wrote these from DPP, swizzles and permutes, differently for each generation. */
extern "C" __device__ int __ockl_wfred_add_i32(int);
extern "C" __device__ int __ockl_wfred_max_i32(int);
extern "C" __device__ int __ockl_wfscan_add_i32(int, bool);

enum {
    THREADS = 128,
};

__host__ __device__ static int value_of(unsigned thread)
{
    return int(thread * 2654435761U >> 20) - 1000;
}

template <typename F> __global__ void apply(int *results, F function)
{
    results[threadIdx.x] = function(value_of(threadIdx.x));
}

template <typename F, typename G> static void compare(const char *name, F function, G expected)
{
    static int *results = shared_array<int>(THREADS);
    apply<<<1, THREADS>>>(results, function);
    expect_each(results, THREADS, name, expected);
}

#define ON_DEVICE(expression)                                                                      \
    [] __device__(int v __attribute__((unused))) { return int(expression); }
#define ON_HOST(expression) [=]([[maybe_unused]] unsigned t) { return expression; }

[[maybe_unused]] static int sum(unsigned first, unsigned end)
{
    return first == end ? 0 : value_of(first) + sum(first + 1, end);
}

[[maybe_unused]] static int highest(unsigned first, unsigned end)
{
    return first + 1 == end ? value_of(first) : std::max(value_of(first), highest(first + 1, end));
}

static int odd_values(unsigned first, unsigned end)
{
    return first == end ? 0 : (value_of(first) & 1) + odd_values(first + 1, end);
}

static void test_collectives(unsigned n)
{
#ifdef __OPTIMIZE__ /* otherwise the code for other generations stays in, and does not compile */
    compare("a wave sums", ON_DEVICE(__ockl_wfred_add_i32(v)),
            ON_HOST(sum(t / n * n, t / n * n + n)));
    compare("a wave finds its maximum", ON_DEVICE(__ockl_wfred_max_i32(v)),
            ON_HOST(highest(t / n * n, t / n * n + n)));
    compare("a wave scans", ON_DEVICE(__ockl_wfscan_add_i32(v, false)), ON_HOST(sum(t / n * n, t)));
    compare("a block counts", ON_DEVICE(__syncthreads_count(v & 1)),
            ON_HOST(odd_values(0, THREADS)));
#endif
    compare("a ballot counts", ON_DEVICE(__popcll(__ballot(v & 1))),
            ON_HOST(odd_values(t / n * n, t / n * n + n)));
}

static void test_shuffles(unsigned n)
{
    compare("shuffles by xor", ON_DEVICE(__shfl_xor(v, warpSize / 2 + 1)),
            ON_HOST(value_of(t ^ (n / 2 + 1))));
    compare("pushes to other lanes",
            ON_DEVICE(__builtin_amdgcn_ds_permute(4 * (__lane_id() + 3), v)),
            ON_HOST(value_of(t / n * n + (t - 3) % n)));
    compare("reads one lane", ON_DEVICE(__builtin_amdgcn_readlane(v, 19)),
            ON_HOST(value_of(t / n * n + 19)));
    compare("reads the first active lane",
            ON_DEVICE(__lane_id() >= 5 ? __builtin_amdgcn_readfirstlane(v) : 0),
            ON_HOST(t % n >= 5 ? value_of(t / n * n + 5) : 0));
    compare("swizzles by masks",
            ON_DEVICE(__builtin_amdgcn_ds_swizzle(v, 0x1c | 1 << 5 | 16 << 10)),
            ON_HOST(value_of(((t & ~3U) | 1) ^ 16)));
}

#define DPP(control, rows, banks, fills_zero)                                                      \
    ON_DEVICE(__builtin_amdgcn_update_dpp(7, v, control, rows, banks, fills_zero))

static void test_dpp()
{
    compare("DPP reverses quads", DPP(0x1b, 0xf, 0xf, false), ON_HOST(value_of(t ^ 3)));
    compare("DPP shifts in zeros", DPP(0x102, 0xf, 0xf, true),
            ON_HOST(t % 16 < 14 ? value_of(t + 2) : 0));
    compare("DPP keeps what has no source", DPP(0x113, 0xf, 0xf, false),
            ON_HOST(t % 16 >= 3 ? value_of(t - 3) : 7));
    compare("DPP rotates rows", DPP(0x125, 0xf, 0xf, false),
            ON_HOST(value_of(t / 16 * 16 + (t - 5) % 16)));
    compare("DPP masks rows and banks", DPP(0x140, 0x5, 0x6, false),
            ON_HOST(t / 16 % 2 == 0 && t % 16 >= 4 && t % 16 < 12 ? value_of(t ^ 15) : 7));
}

__device__ static int swap_halves(int v)
{
#if (defined(__GFX11__) || defined(__GFX12__)) && __clang_major__ >= 21
    /* v_swap_b16 v1.h, v1.l, which clang assembles only for gfx110x */
    asm("v_mov_b32 v1, %0\n .long 0x7f02cd01\n v_mov_b32 %0, v1" : "+v"(v) : : "v1");
    return v;
#else
    return int(__builtin_rotateleft32(v, 16));
#endif
}

void test_lanes()
{
    test_collectives(sample_device()->warpSize);
    test_shuffles(sample_device()->warpSize);
    test_dpp();
    compare("the halves of a register swap", ON_DEVICE(swap_halves(v)),
            ON_HOST(__builtin_rotateleft32(value_of(t), 16)));
}
