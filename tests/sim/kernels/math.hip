/* AMD's math library was written for the hardware, so its accuracy tests our instructions. */
#include <math.h>

#include "../gpu-test.h"

enum {
    COUNT = 4096,
};

/* Name, arguments, and the error allowed in units in the last place, as in OpenCL. */
#define FOR_EACH_FUNCTION(action)                                                                  \
    action(sqrt, (x), 3) action(acos, (x), 4) action(exp, (x), 3) action(exp2, (x), 3)             \
        action(expm1, (x), 3) action(log, (x), 3) action(log2, (x), 3) action(log1p, (x), 2)       \
            action(sin, (x), 4) action(cos, (x), 4) action(tan, (x), 5) action(asin, (x), 4)       \
                action(tanh, (x), 5) action(erf, (x), 16) action(atan2, (x, y), 6)                 \
                    action(pow, (x, y), 16) action(hypot, (x, y), 4) action(fmod, (x, y), 0)       \
                        action(round, (x), 0) action(logb, (x), 0) action(quotient, (x, y), 0)     \
                            action(scaled, (x, y), 0)

template <typename T> __host__ __device__ static T quotient(T x, T y)
{
    return x / y;
}

template <typename T> __host__ __device__ static T scaled(T x, T y)
{
    return ldexp(x, fabs(y) < 300 ? int(y) : 0);
}

/* The bits of this literal are also the code of an inline constant. */
template <typename T> __host__ __device__ static T with_literal(T x, T y)
{
    const T literal = 0xa8p-149F;
    return fma(y, literal, fma(x, y, literal));
}

template <typename T> __host__ __device__ static T in_halves(T x, T y)
{
    _Float16 a = x, b = y;
    return a < b ? _Float16(a + b) : __builtin_elementwise_max(_Float16(a * b), b);
}

/* Half are any bits at all, and half are of ordinary size. */
template <typename T> static T *arguments(uint64_t seed)
{
    T *values = shared_array<T>(COUNT);
    for (int i = 0; i < COUNT; i++) {
        uint64_t bits = random_next(&seed);
        memcpy(&values[i], &bits, sizeof(T));
        if (bits % 2 || isnan(values[i]))
            values[i] = T(ldexp(double(int64_t(bits)), -56 - int(random_below(&seed, 12))));
    }
    return values;
}

/* From gfx1150 on, the scalar unit computes what is the same for a whole wave. */
enum unit {
    VECTOR_UNIT,
    SCALAR_UNIT,
};

template <unit U, typename T, typename F>
__global__ void apply(T *results, const T *x, const T *y, F function)
{
    unsigned i = U == SCALAR_UNIT ? blockIdx.x : blockIdx.x * blockDim.x + threadIdx.x;
    results[i] = function(x[i], y[i]);
}

template <typename T> static bool is_near(T actual, T expected, int ulps)
{
    for (int i = 0; i < ulps; i++)
        actual = nextafter(actual, expected);
    return actual == expected || (isnan(actual) && isnan(expected));
}

template <typename T, unit U, typename F>
static void compare(const char *name, int ulps, F function)
{
    static T *x = arguments<T>(1), *y = arguments<T>(2), *results = shared_array<T>(COUNT);
    const unsigned threads = U == SCALAR_UNIT ? 1 : 256;
    apply<U><<<COUNT / threads, threads>>>(results, x, y, function);
    finish_kernels();

    size_t errors = 0;
    for (int i = 0; i < COUNT; i++) {
        T expected = ulps ? T(function(double(x[i]), double(y[i]))) : function(x[i], y[i]);
        if (!is_near(results[i], expected, ulps) && errors++ == 0)
            tap_comment("%s(%a, %a) is %a, not %a", name, x[i], y[i], results[i], expected);
    }
    expect_no_errors(errors, "%s of %s%s is within %d ulp", name,
                     U == SCALAR_UNIT ? "uniform " : "", sizeof(T) == 4 ? "floats" : "doubles",
                     ulps);
}

#define COMPARE(name, parameters, ulps)                                                            \
    compare<T, U>(#name, ulps, [] __host__ __device__(auto x, auto y __attribute__((unused))) {    \
        return decltype(x)(name parameters);                                                       \
    });

/* clang-format off */
template <typename T, unit U = VECTOR_UNIT> static void compare_all()
{
    FOR_EACH_FUNCTION(COMPARE)
    COMPARE(with_literal, (x, y), 0)
}

template <typename T, unit U = SCALAR_UNIT> static void compare_uniform()
{
    COMPARE(sqrt, (x), 3)
    COMPARE(exp, (x), 3)
    COMPARE(log, (x), 3)
    COMPARE(asin, (x), 4)
    COMPARE(atan2, (x, y), 6)
    COMPARE(round, (x), 0)
    COMPARE(in_halves, (x, y), 0)
    COMPARE(with_literal, (x, y), 0)
} /* clang-format on */

/* Sets the rounding mode of floats to upward for one addition. */
__global__ void add_upward(float *values)
{
    asm volatile("s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 1\n s_nop 2\n"
                 "v_add_f32 %0, 1.0, %0\n"
                 "s_setreg_imm32_b32 hwreg(HW_REG_MODE, 0, 2), 0\n s_nop 2"
                 : "+v"(values[0]));
    asm volatile("v_add_f32 %0, 1.0, %0" : "+v"(values[1]));
}

void test_math()
{
    compare_all<float>();
    compare_all<double>();
    compare_uniform<float>();

    float *values = shared_array<float>(2);
    values[0] = values[1] = 0x1p-30F;
    add_upward<<<1, 1>>>(values);
    expect_each(values, 2, "the rounding mode applies while it is set",
                [](unsigned i) { return i == 0 ? 1 + 0x1p-23F : 1; });
}
