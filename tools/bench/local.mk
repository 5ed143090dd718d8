## All but main(), so that unit tests can link it.
noinst_LIBRARIES += tools/bench/libbench.a
tools_bench_libbench_a_SOURCES = \
	tools/bench/bench.h \
	tools/bench/calls.c \
	tools/bench/gpu.c \
	tools/bench/kernels.h \
	tools/bench/kernels.hip \
	tools/bench/measure.c \
	tools/bench/print-table.c \
	tools/bench/suites.c \
	tools/bench/summary.c \
	tools/bench/timing.c
if JANSSON
tools_bench_libbench_a_SOURCES += tools/bench/print-json.c
endif
plain_hip_objects += tools/bench/kernels.o
tools/bench/%.$(OBJEXT): private AM_CPPFLAGS += $(command_cppflags)

pkglibexec_PROGRAMS += bin/hip-samples-bench
bin_hip_samples_bench_SOURCES = tools/bench/main.c
bin_hip_samples_bench_LDADD = tools/bench/libbench.a lib/libhip-samples.la $(command_libs)
bin_hip_samples_bench_DEPENDENCIES = tools/bench/libbench.a lib/libhip-samples.la \
	$(command_archives)
