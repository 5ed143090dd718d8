include bench/sim/local.mk
include bench/transpose/local.mk
