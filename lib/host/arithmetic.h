/* SPDX-License-Identifier: MIT */
#ifndef HIPS_ARITHMETIC_H
#define HIPS_ARITHMETIC_H

#include <stddef.h>

static inline size_t smaller(size_t a, size_t b)
{
    return a < b ? a : b;
}

static inline size_t larger(size_t a, size_t b)
{
    return a > b ? a : b;
}

static inline size_t divide_up(size_t dividend, size_t divisor)
{
    return (dividend + divisor - 1) / divisor;
}

static inline size_t round_up(size_t number, size_t step)
{
    return divide_up(number, step) * step;
}

static inline size_t round_down(size_t number, size_t step)
{
    return number - number % step;
}

/* The greatest common divisor of a number and a power of two. */
static inline size_t common_power(size_t number, size_t power)
{
    return (number | power) & -(number | power);
}

#endif
