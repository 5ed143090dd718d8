/* The same kernels, which the Makefile builds without optimisation. */
#include "races.hip" // NOLINT(bugprone-suspicious-include)
