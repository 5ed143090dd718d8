/* The same cases, built with -O0. */
#include "undefined.hip" /* NOLINT(bugprone-suspicious-include) */
