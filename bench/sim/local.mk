.PHONY: bench-sim

if SIM
EXTRA_PROGRAMS += bench/sim/speed
CLEANFILES += bench/sim/speed
bench_sim_speed_SOURCES = bench/sim/speed.hip
bench_sim_speed_LINK = $(HIP_LINK)
bench_sim_speed_LDADD = $(sample_libs)
bench/sim/speed.o: private OBJECT_HIPFLAGS = -O2

bench-sim: hip-sim bench/sim/speed
	for target in $(HIP_OFFLOAD_ARCH); do for check in '' --check; do \
		echo "# hip-sim --gpu $$target $$check"; \
		./hip-sim --gpu $$target $$check bench/sim/speed || exit; \
	done; done
endif
