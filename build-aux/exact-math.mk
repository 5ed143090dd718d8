# Flags that have to come after the user's, which Automake puts last.
#
# The samples' checks rely on NaNs, and hip-sim on every rounding. And anything linked with -Ofast or
# -ffast-math makes each process that loads it flush denormals.
exact_math = -fno-fast-math -fno-unsafe-math-optimizations
override CFLAGS := $(patsubst -Ofast,-O3,$(CFLAGS)) $(exact_math)
override LDFLAGS := $(filter-out -Ofast -ffast-math -funsafe-math-optimizations,$(LDFLAGS))

sim/%.o tests/sim/%.o: private override CFLAGS += $(sim_semantics)
