include bench/sim/local.mk
include bench/transpose/local.mk
include bench/course/local.mk
