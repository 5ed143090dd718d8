## Every test prints TAP. Its suffix says how it is run:
##   .gpu   a program written like a sample: on the GPU, or under hip-sim for each target
##   .test  any other program, and .sh a script
##   .bats  a bats file
TEST_EXTENSIONS = .gpu .test .sh .bats
tap_driver = env AM_TAP_AWK='$(AWK)' $(SHELL) $(top_srcdir)/build-aux/tap-driver.sh
GPU_LOG_DRIVER = $(tap_driver)
GPU_LOG_COMPILER = $(srcdir)/tests/on-each-gpu
TEST_LOG_DRIVER = $(tap_driver)
SH_LOG_DRIVER = $(tap_driver)
BATS_LOG_DRIVER = $(tap_driver)
BATS_LOG_COMPILER = $(BATS) --tap

AM_TESTS_ENVIRONMENT = export $(test_environment);

EXTRA_DIST += tests/on-each-gpu tests/hardware.sh
TESTS += tests/hardware.sh

## "usable WHERE" or "unusable WHY", found once per run. A GPU that fails counts as usable,
## so that the simulator cannot hide it.
check_DATA += tests/hardware.txt
CLEANFILES += tests/hardware.txt
tests/hardware.txt: hip-samples bin/shfl FORCE
	$(AM_V_at)$(MKDIR_P) $(@D); tap=$$(./hip-samples run shfl); \
	if test $$? = 77; then echo "$$tap" | sed -n '1s/.* # SKIP /unusable /p'; \
	else echo "$$tap" | sed -n 's/^[a-z ]*[0-9]* - \(shfl on \)*/usable /p'; fi >$@

sample_tests = $(sample_programs:bin/%=tests/samples/%.gpu)
## Through configure, because Automake would try to read the list itself.
TESTS += @SAMPLE_TESTS@
clean_folders += tests/samples
$(sample_tests): tests/samples/%.gpu: bin/%
	$(AM_V_at)$(MKDIR_P) $(@D) && ln -sf ../../$< $@

check_PROGRAMS += tests/device-library.gpu
TESTS += tests/device-library.gpu
tests_device_library_gpu_SOURCES = tests/device-library/main.c tests/device-library/kernel.hip \
	tests/device-library/kernel.h
tests_device_library_gpu_LINK = $(HIP_RDC_LINK)
tests_device_library_gpu_LDADD = -Llib -lhip-samples-device $(sample_libs)
EXTRA_tests_device_library_gpu_DEPENDENCIES = lib/libhip-samples-device.a samples/libsample.a
rdc_hip_objects += tests/device-library/kernel.o

EXTRA_DIST += tests/common.bash tests/samples.bats
if BATS
TESTS += tests/samples.bats
check_PROGRAMS += tests/failing-sample
endif
tests_failing_sample_SOURCES = tests/failing-sample.c
tests_failing_sample_LDADD = $(sample_libs)
tests_failing_sample_DEPENDENCIES = samples/libsample.a

## These run configure many times, which is too slow for `make check`.
EXTRA_DIST += tests/build/hip-init.bats tests/build/make.bats
.PHONY: check-build
check-build: all
	$(AM_V_at)$(test_environment) bats --tap --print-output-on-failure $(srcdir)/tests/build

include tests/command/local.mk
include tests/host-library/local.mk
include tests/sim/local.mk
include tests/course/local.mk
include tests/installed/local.mk
