/* Operations with the same result on host and device, given -fwrapv, no contraction and no flushing
 * of denormals. None may reveal which NaN it was given. */
#ifndef TEST_OPERATIONS_H
#define TEST_OPERATIONS_H

#include <hip/hip_runtime.h>
#include <limits>
#include <type_traits>

using i8 = int8_t;
using u8 = uint8_t;
using i16 = int16_t;
using u16 = uint16_t;
using i32 = int32_t;
using u32 = uint32_t;
using i64 = int64_t;
using u64 = uint64_t;
using f16 = _Float16;
using f32 = float;
using f64 = double;
using i16x2 = i16 __attribute__((ext_vector_type(2)));
using u16x2 = u16 __attribute__((ext_vector_type(2)));
using u8x4 = u8 __attribute__((ext_vector_type(4)));
using f16x2 = f16 __attribute__((ext_vector_type(2)));
using f32x2 = f32 __attribute__((ext_vector_type(2)));

#define BOTH __host__ __device__ static inline
#define OPERATION template <typename T> BOTH T

template <typename T> constexpr bool is_integer = std::is_integral_v<T>;
template <typename T> constexpr bool is_half = std::is_same_v<T, f16>;
template <typename T> constexpr bool is_real = std::is_floating_point_v<T> || is_half<T>;
template <typename T> constexpr bool is_packed = !is_integer<T> && !is_real<T>;
template <typename T> using element_of = std::decay_t<decltype(T{}[0])>;
template <typename T> constexpr int width = 8 * sizeof(T);
template <typename T> using unsigned_of = std::make_unsigned_t<T>;

/* Halves go by way of floats, since compilers differ on how to round a double to one. */
template <typename T, typename F> BOTH T convert(F value)
{
    if constexpr (is_half<T> || is_half<F>)
        if constexpr (!std::is_same_v<T, f32> && !std::is_same_v<F, f32>)
            return convert<T>(convert<f32>(value));
    if constexpr (is_integer<T> && std::is_floating_point_v<F>)
        if (!(value > F(std::numeric_limits<T>::min()) && value < F(std::numeric_limits<T>::max())))
            return 0;
    /* Clang 17 loses the sign of a product that is zero when it narrows that to a half. */
    if constexpr (is_half<T>)
        return T(value) + T(0);
    return T(value);
}

template <typename T, typename F> BOTH T constant(F value)
{
    if constexpr (is_packed<T>)
        return T(element_of<T>(value));
    else
        return T(value);
}

/* Not packed[index]: clang 15 compiles that wrongly for bytes. */
template <typename T, typename F> BOTH T with_element(T packed, int index, F value)
{
    if (index == 0)
        packed.x = convert<element_of<T>>(value);
    else
        packed.y = convert<element_of<T>>(value);
    return packed;
}

OPERATION swap_first_two(T a)
{
    a.xy = a.yx;
    return a;
}

/* Adding 0 hides which zero won. */
OPERATION least(T a, T b)
{
    T result = __builtin_elementwise_min(a, b);
    return T(result + constant<T>(0));
}

OPERATION greatest(T a, T b)
{
    T result = __builtin_elementwise_max(a, b);
    return T(result + constant<T>(0));
}

/* Unlike least and greatest, this lets a NaN win. */
OPERATION clamp_or_nan(T a, T low, T high)
{
#if defined(__HIP_DEVICE_COMPILE__) && __has_builtin(__builtin_elementwise_minimum)
    return __builtin_elementwise_minimum(__builtin_elementwise_maximum(a, low), high) + T(0);
#else
    bool has_nan = __builtin_isnan(a) || __builtin_isnan(low) || __builtin_isnan(high);
    return has_nan ? T(NAN) : least(greatest(a, low), high);
#endif
}

OPERATION pick(T a, T b, T c, u32 index)
{
    const T choices[] = {a, b, c, b, c, a, a, c, b, b, a};
    return choices[index % 11];
}

template <typename T> __host__ __device__ __attribute__((noinline)) T call(T a, T b)
{
    return T(b - a);
}

/* The device divides halves only approximately. */
OPERATION divide(T a, T b)
{
    if constexpr (is_half<T>)
        return a * b;
    else if constexpr (is_real<T>)
        return a / b;
    else
        return b == 0 || b == T(-1) ? a : a / b;
}

OPERATION modulo(T a, T b)
{
    return b == 0 || b == T(-1) ? a : a % b;
}

OPERATION magnitude(T a)
{
    if constexpr (is_real<T>)
        return __builtin_elementwise_abs(a);
    else
        return a < T(0) ? T(-a) : a;
}

OPERATION shift_count(T count)
{
    if constexpr (is_packed<T>)
        return count & constant<T>(width<element_of<T>> - 1);
    else
        return count & (width<T> - 1);
}

OPERATION shift_left(T a, T b)
{
    return a << shift_count(b);
}

OPERATION shift_right(T a, T b)
{
    return a >> shift_count(b);
}

OPERATION rotate(T a, T b)
{
    return shift_left<unsigned_of<T>>(a, b) | shift_right<unsigned_of<T>>(a, -b);
}

OPERATION high_product(T a, T b)
{
    return T((unsigned __int128)a * (unsigned __int128)b >> width<T>);
}

OPERATION saturating_add(T a, T b)
{
    T sum, limit = b < T(0) ? std::numeric_limits<T>::min() : std::numeric_limits<T>::max();
    return __builtin_add_overflow(a, b, &sum) ? limit : sum;
}

OPERATION saturating_subtract(T a, T b)
{
    T rest, limit = b < T(0) ? std::numeric_limits<T>::max() : std::numeric_limits<T>::min();
    return __builtin_sub_overflow(a, b, &rest) ? limit : rest;
}

OPERATION ones(T a)
{
    return __builtin_popcountll(unsigned_of<T>(a));
}

OPERATION leading_zeros(T a)
{
    return a == 0 ? -1 : sizeof a == 8 ? __builtin_clzll(a) : __builtin_clz(a);
}

OPERATION trailing_zeros(T a)
{
    return a == 0 ? width<T> : __builtin_ctzll(a);
}

OPERATION swap_bytes(T a)
{
    return __builtin_bswap64(a) >> (64 - width<T>);
}

OPERATION reverse_bits(T a)
{
    return __builtin_bitreverse64(a) >> (64 - width<T>);
}

/* A double holds the sum closely enough that rounding it to odd, then to a half, is exact. */
OPERATION fused(T a, T b, T c)
{
    if constexpr (is_half<T>) {
#ifdef __HIP_DEVICE_COMPILE__
        return __builtin_fmaf16(a, b, c);
#else
        f64 sum = f64(a) * f64(b) + f64(c);
        f32 near = f32(sum);
        bool is_even = !(__builtin_bit_cast(u32, near) & 1);
        bool moves = is_even && (sum < near || sum > near);
        return f16(moves ? nextafterf(near, sum < near ? -INFINITY : INFINITY) : near);
#endif
    } else {
        return sizeof a == 8 ? __builtin_fma(a, b, c) : __builtin_fmaf(a, b, c);
    }
}

#define ROUNDING(name, function)                                                                   \
    OPERATION name(T a)                                                                            \
    {                                                                                              \
        return sizeof a == 8 ? T(__builtin_##function(a)) : T(__builtin_##function##f(a));         \
    }

ROUNDING(round_down, floor)
ROUNDING(round_up, ceil)
ROUNDING(round_in, trunc)
ROUNDING(round_even, rint)

OPERATION with_sign(T a, i32 sign)
{
    return sign < 0 ? T(-magnitude(a)) : magnitude(a);
}

template <typename T> BOTH bool is_special(T a)
{
    if constexpr (is_real<T>)
        return !__builtin_isnormal(a);
    else
        return a & 4;
}

#endif
