/* Runs a generated function on the GPU and on the host, and compares the bits of each result. */
#ifndef TEST_HARNESS_H
#define TEST_HARNESS_H

#include "../gpu-test.h"
#include "operations.h"
#include "shape.h"

enum {
    BLOCKS = 48,
    THREADS = 70, /* leaves a wave partly empty */
};

#define FOR_EACH_TYPE(action)                                                                      \
    action(i8) action(u8) action(i16) action(u16) action(i32) action(u32) action(i64) action(u64)  \
        action(f16) action(f32) action(f64) action(i16x2) action(u16x2) action(u8x4) action(f16x2) \
            action(f32x2)

struct inputs {
#define DECLARE(type) type type##_[INPUTS];
    FOR_EACH_TYPE(DECLARE)
};

/* x differs between threads, and u only between blocks. */
#define FUNCTION(name)                                                                             \
    __host__ __device__ static void name(const inputs &x, const inputs &u, u64 *results)

using function = void(const inputs &, const inputs &, u64 *);

OPERATION with_one_nan(T value)
{
    if constexpr (is_packed<T>) {
        value.x = with_one_nan<element_of<T>>(value.x);
        value.y = with_one_nan<element_of<T>>(value.y);
    } else if constexpr (is_real<T>) {
        return __builtin_isnan(value) ? T(NAN) : value;
    }
    return value;
}

template <typename T> BOTH void record(u64 &slot, T value)
{
    value = with_one_nan(value);
    __builtin_memcpy(&slot, &value, sizeof value);
}

template <function F>
__global__ void __launch_bounds__(THREADS)
    run(const inputs *__restrict__ all, u64 *__restrict__ results)
{
    unsigned i = blockIdx.x * THREADS + threadIdx.x;
    F(all[i], all[blockIdx.x], results + i * RESULTS);
}

/* Any bits, small numbers, and the edges of each range. */
OPERATION any_value(u64 bits, unsigned choice)
{
    T value;
    if constexpr (is_integer<T>) {
        u64 power = u64(1) << bits % width<T>;
        const u64 choices[] = {bits,  bits,      bits,  bits % 9 - 4, bits >> bits % 64,
                               power, power - 1, -power};
        value = T(choices[choice]);
    } else {
        const f32 edges[] = {0, -0.0F, INFINITY, -INFINITY, NAN,
                             1, 0.5F,  65504,    0x1p-24F,  0x1p-140F};
        memcpy(&value, &bits, sizeof value);
        if (choice >= 3)
            value = T(choice == 3 ? edges[bits % 10] : f32(i16(bits)) / f32(1 << (bits >> 60)));
    }
    return with_one_nan(value);
}

template <typename T> static void fill(T *values, u64 *state)
{
    for (int i = 0; i < INPUTS; i++) {
        if constexpr (is_packed<T>)
            for (unsigned j = 0; j < sizeof(T) / sizeof(element_of<T>); j++)
                values[i][j] = any_value<element_of<T>>(random_next(state), random_below(state, 8));
        else
            values[i] = any_value<T>(random_next(state), random_below(state, 8));
    }
}

static inputs *all_inputs;

static void start(int argc, char **argv)
{
    start_test(argc, argv, "Compares random functions between the GPU and the host.");
    all_inputs = shared_array<inputs>(BLOCKS * THREADS);
    u64 state = 1;
    for (int i = 0; i < BLOCKS * THREADS; i++) {
#define FILL(type) fill(all_inputs[i].type##_, &state);
        FOR_EACH_TYPE(FILL)
    }
}

template <function F> static void compare(const char *name)
{
    u64 *actual = shared_array<u64>(BLOCKS * THREADS * RESULTS);
    run<F><<<BLOCKS, THREADS>>>(all_inputs, actual);
    finish_kernels();

    size_t errors = 0;
    for (int i = 0; i < BLOCKS * THREADS; i++) {
        u64 expected[RESULTS] = {0};
        F(all_inputs[i], all_inputs[i / THREADS], expected);
        for (int k = 0; k < RESULTS; k++)
            if (actual[i * RESULTS + k] != expected[k] && errors++ == 0)
                tap_comment("v%d of thread %d is %#jx, not %#jx", k, i,
                            uintmax_t(actual[i * RESULTS + k]), uintmax_t(expected[k]));
    }
    expect_no_errors(errors, "%s gives the host's results", name);
    HIP_CHECK(hipHostFree(actual));
}

#endif
