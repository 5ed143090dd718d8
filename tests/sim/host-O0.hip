/* The same kernels, which the Makefile builds without optimisation. */
#include "host.hip" // NOLINT(bugprone-suspicious-include)
