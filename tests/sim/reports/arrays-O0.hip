/* The same kernels, which the Makefile builds without optimisation. */
#include "arrays.hip" // NOLINT(bugprone-suspicious-include)
