host_test_cases = tests/host-library/cases.c tests/host-library/cases.h

check_PROGRAMS += tests/host-library.gpu
TESTS += tests/host-library.gpu
tests_host_library_gpu_SOURCES = $(host_test_cases) \
	tests/host-library/arrays.c \
	tests/host-library/gpu-tests.h \
	tests/host-library/guarded.c \
	tests/host-library/huge.c \
	tests/host-library/main.c \
	tests/host-library/streams.c \
	tests/host-library/transposes.c
tests_host_library_gpu_LDADD = lib/libhip-samples.a $(sample_libs) -lpthread
tests_host_library_gpu_DEPENDENCIES = lib/libhip-samples.a samples/libsample.a

## These define the launchers themselves, so the archive's kernels stay out.
host_unit_tests = tests/host-library/plans.test tests/host-library/statuses.test
host_unit_sources = $(host_test_cases) tests/host-library/launches.c tests/host-library/launches.h
tests_host_library_plans_test_SOURCES = tests/host-library/plans.c $(host_unit_sources)
tests_host_library_plans_test_LDADD = lib/libhip-samples.a $(CMOCKA_LIBS) -lm
tests_host_library_plans_test_DEPENDENCIES = lib/libhip-samples.a
tests_host_library_statuses_test_SOURCES = tests/host-library/statuses.c $(host_unit_sources)
tests_host_library_statuses_test_LDADD = lib/libhip-samples.a $(CMOCKA_LIBS) -lm
tests_host_library_statuses_test_DEPENDENCIES = lib/libhip-samples.a

tests_host_library_report_test_SOURCES = tests/host-library/report.c
tests_host_library_report_test_LDADD = tools/bench/libbench.a $(command_libs) $(CMOCKA_LIBS)
tests_host_library_report_test_DEPENDENCIES = tools/bench/libbench.a $(command_archives)

tests/host-library/%.$(OBJEXT): private AM_CPPFLAGS += $(CMOCKA_CFLAGS)
if CMOCKA
check_PROGRAMS += $(host_unit_tests) tests/host-library/report.test
TESTS += $(host_unit_tests) tests/host-library/report.test
endif

EXTRA_DIST += tests/host-library/bench.bats tests/host-library/code.bats
if BATS
TESTS += tests/host-library/bench.bats tests/host-library/code.bats
endif
