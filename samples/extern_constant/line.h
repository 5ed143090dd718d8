#ifndef LINE_H
#define LINE_H

#include <hip/hip_runtime.h>

namespace line
{
/* Slope and offset. Without relocatable device code, no other file could refer to them. */
extern __constant__ int coefficients[2];
} // namespace line

#endif
