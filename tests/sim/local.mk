sim_bats = tests/sim/checkers.bats tests/sim/command.bats tests/sim/process.bats \
	tests/sim/rules/rules.bats \
	tests/sim/races.bats tests/sim/undefined.bats tests/sim/verdict.bats
sim_bats += tests/sim/host.bats
EXTRA_DIST += $(sim_bats) tests/sim/common.bash tests/sim/copies.c tests/sim/run-sanitized tests/sim/sweep \
	tests/sim/differential/harness.h tests/sim/differential/operations.h

include tests/sim/reports/local.mk

.PHONY: check-sim-long check-sim-sanitized

if SIM
if BATS
TESTS += $(sim_bats)
endif

check_PROGRAMS += tests/sim/bugs tests/sim/packets tests/sim/process \
	tests/sim/unknown-instructions
tests_sim_bugs_SOURCES = tests/sim/bugs.hip tests/sim/cases.h
tests_sim_bugs_LINK = $(HIP_LINK)
tests_sim_bugs_LDADD = $(HIP_LIBS)
tests/sim/bugs.o: private OBJECT_HIPFLAGS = -gline-tables-only
tests_sim_process_SOURCES = tests/sim/process.hip tests/sim/cases.h
tests_sim_process_LINK = $(HIP_LINK)
tests_sim_process_LDADD = $(HIP_LIBS) -ldl
plain_hip_objects += tests/sim/process.o
check_PROGRAMS += tests/sim/undefined tests/sim/undefined-O0
tests_sim_undefined_SOURCES = tests/sim/undefined.hip tests/sim/cases.h
tests_sim_undefined_LINK = $(HIP_LINK)
tests_sim_undefined_LDADD = $(HIP_LIBS)
tests/sim/undefined.o: private OBJECT_HIPFLAGS = -gline-tables-only
tests_sim_undefined_O0_SOURCES = tests/sim/undefined-O0.hip
tests_sim_undefined_O0_LINK = $(HIP_LINK)
tests_sim_undefined_O0_LDADD = $(HIP_LIBS)
tests/sim/undefined-O0.o: private OBJECT_HIPFLAGS = -gline-tables-only -O0
tests_sim_packets_CPPFLAGS = $(AM_CPPFLAGS) $(SIM_HSA_CPPFLAGS)
tests_sim_packets_LDFLAGS = $(AM_LDFLAGS) $(filter -L%,$(HIP_LIBS))
tests_sim_packets_LDADD = -lhsa-runtime64
tests_sim_unknown_instructions_CPPFLAGS = $(hip_sim_CPPFLAGS)
tests_sim_unknown_instructions_CFLAGS = $(sim_cflags)
tests_sim_unknown_instructions_LDADD = $(sim_core_libs)

check_PROGRAMS += tests/sim/longest-wait
tests_sim_longest_wait_CPPFLAGS = $(hip_sim_CPPFLAGS)

check_PROGRAMS += tests/sim/races tests/sim/races-O0
tests_sim_races_SOURCES = tests/sim/races.hip tests/sim/cases.h
tests_sim_races_LINK = $(HIP_LINK)
tests_sim_races_LDADD = $(HIP_LIBS)
tests_sim_races_O0_SOURCES = tests/sim/races-O0.hip
tests_sim_races_O0_LINK = $(HIP_LINK)
tests_sim_races_O0_LDADD = $(HIP_LIBS)
tests/sim/races.o: private OBJECT_HIPFLAGS = -O3
tests/sim/races-O0.o: private OBJECT_HIPFLAGS = -O0

check_PROGRAMS += tests/sim/host tests/sim/host-O0
tests_sim_host_SOURCES = tests/sim/host.hip tests/sim/cases.h
tests_sim_host_LINK = $(HIP_LINK)
tests_sim_host_LDADD = $(HIP_LIBS)
tests_sim_host_O0_SOURCES = tests/sim/host-O0.hip
tests_sim_host_O0_LINK = $(HIP_LINK)
tests_sim_host_O0_LDADD = $(HIP_LIBS)
tests/sim/host.o: private OBJECT_HIPFLAGS = -O3 -gline-tables-only
tests/sim/host-O0.o: private OBJECT_HIPFLAGS = -O0

check_PROGRAMS += tests/sim/streams
tests_sim_streams_SOURCES = tests/sim/streams.hip tests/sim/cases.h
tests_sim_streams_LINK = $(HIP_LINK)
tests_sim_streams_LDADD = $(HIP_LIBS)
plain_hip_objects += tests/sim/streams.o

## It races on purpose, so unlike the .gpu tests it runs without --check.
check_PROGRAMS += tests/sim/tearing
tests_sim_tearing_SOURCES = tests/sim/tearing.hip
tests_sim_tearing_LINK = $(HIP_LINK)
tests_sim_tearing_LDADD = $(sample_libs)
plain_hip_objects += tests/sim/tearing.o

sim_rig_cppflags = -DLLVM_MC='"$(LLVM_MC)"'
lint_cppflags += $(sim_rig_cppflags)
check_LIBRARIES = tests/sim/librig.a
tests_sim_librig_a_SOURCES = tests/sim/assembler.c tests/sim/assembler.h tests/sim/rig.c \
	tests/sim/rig.h tests/sim/rig_queue.c tests/sim/rig_queue.h
tests_sim_librig_a_CPPFLAGS = $(hip_sim_CPPFLAGS) $(sim_rig_cppflags)
tests_sim_librig_a_CFLAGS = $(sim_cflags)
sim_rig_libs = tests/sim/librig.a $(sim_core_libs)

include tests/sim/instructions/local.mk
include tests/sim/queues/local.mk
include tests/sim/rules/local.mk

check_PROGRAMS += tests/sim/indivisible.test
TESTS += tests/sim/indivisible.test
tests_sim_indivisible_test_SOURCES = tests/sim/indivisible.c
tests_sim_indivisible_test_CPPFLAGS = $(hip_sim_CPPFLAGS)
tests_sim_indivisible_test_CFLAGS = $(sim_cflags)
tests_sim_indivisible_test_LDADD = sim/libcore.a support/libsupport.a

check_PROGRAMS += tests/sim/random-code.test
TESTS += tests/sim/random-code.test
tests_sim_random_code_test_SOURCES = tests/sim/random-code.c tests/sim/random.h $(sim_checkers)
tests_sim_random_code_test_CPPFLAGS = $(hip_sim_CPPFLAGS)
tests_sim_random_code_test_CFLAGS = $(sim_cflags)
tests_sim_random_code_test_LDADD = $(sim_rig_libs)

## With these, every operation has one right result.
sim_exact_flags = -fwrapv -ffp-contract=off -fno-gpu-flush-denormals-to-zero

check_PROGRAMS += tests/sim/kernels.gpu
TESTS += tests/sim/kernels.gpu
tests_sim_kernels_gpu_SOURCES = tests/sim/gpu-test.h tests/sim/kernels/flow.hip \
	tests/sim/kernels/lanes.hip tests/sim/kernels/main.hip tests/sim/kernels/math.hip \
	tests/sim/kernels/memory.hip
tests_sim_kernels_gpu_LINK = $(HIP_LINK)
tests_sim_kernels_gpu_LDADD = $(sample_libs)
tests/sim/kernels/math.o: private OBJECT_HIPFLAGS = $(sim_exact_flags)
plain_hip_objects += $(addprefix tests/sim/kernels/,flow.o lanes.o main.o memory.o)

check_PROGRAMS += tests/sim/differential/generate tests/sim/differential.gpu
TESTS += tests/sim/differential.gpu
tests_sim_differential_generate_SOURCES = tests/sim/differential/generate.c \
	tests/sim/differential/shape.h
nodist_tests_sim_differential_gpu_SOURCES = tests/sim/differential/functions.hip
tests_sim_differential_gpu_LINK = $(HIP_LINK)
tests_sim_differential_gpu_LDADD = $(sample_libs)
sim_differential_flags = $(sim_exact_flags) -w -I$(srcdir)/tests/sim/differential
tests/sim/differential/functions.o: private OBJECT_HIPFLAGS = $(sim_differential_flags)
tests/sim/differential/functions.hip: tests/sim/differential/generate
	$(AM_V_GEN)$< 1 8 >$@.tmp && mv $@.tmp $@
CLEANFILES += tests/sim/differential/functions.hip

## The comparisons above, with more seeds, on more targets and at each optimisation level.
SIM_TARGETS = gfx803 gfx906 gfx90a gfx1010 gfx1030
SIM_LEVELS = 0 1 2 3
SIM_SEED = 100
check-sim-long: hip-sim samples/libsample.a tests/sim/differential/generate \
		tests/sim/instructions.test tests/sim/random-code.test
	$(srcdir)/tests/sim/sweep '$(SIM_TARGETS)' '$(SIM_LEVELS)' $(SIM_SEED) \
		$(HIPCC) $(HIP_TOOL_FLAGS) $(AM_CPPFLAGS) -std=c++17 $(sim_differential_flags)
	tests/sim/random-code.test 100000 $(SIM_SEED)
	tests/sim/instructions.test '*' '*' $(SIM_SEED)

## The tests above, on a second simulator built with ASan and UBSan. It has only the portable form
## of each vector loop, which the first one leaves untested on a recent CPU.
sanitized = tests/sim/sanitized
clean_folders += $(sanitized)
sanitizing_cc = $(CC) $(DEFS) -I. $(tests_sim_librig_a_CPPFLAGS) $(CPPFLAGS) $(sim_cflags) \
	-g -O1 -DVECTORISED= -fsanitize=address,undefined -fno-sanitize-recover=all
sanitized_objects = $(patsubst %.c,$(sanitized)/%.o,$(filter %.c,$1))
sanitized_core_libs = $(sanitized)/libcore.a $(filter-out %.a,$(sim_core_libs))

$(sanitized)/%.o: %.c sim/hip-sim-core.so sim/library-path.h
	$(AM_V_CC)$(MKDIR_P) $(@D) && $(sanitizing_cc) -c -o $@ $<
$(sanitized)/libcore.a: $(call sanitized_objects,$(sim_libcore_a_SOURCES))
	$(AM_V_AR)rm -f $@ && $(AR) cr $@ $^
$(sanitized)/sim/hip-sim-core.so: $(call sanitized_objects,$(sim_hip_sim_core_so_SOURCES)) \
		$(sanitized)/libcore.a
	$(AM_V_CCLD)$(sanitizing_cc) -shared -o $@ $(filter %.o,$^) $(sanitized_core_libs)
$(sanitized)/sim/hip-sim-preload.so: $(call sanitized_objects,$(sim_hip_sim_preload_so_SOURCES)) \
		$(sanitized)/libcore.a
	$(AM_V_CCLD)$(sanitizing_cc) -shared -o $@ $^
$(sanitized)/hip-sim: $(call sanitized_objects,$(hip_sim_SOURCES)) $(sanitized)/libcore.a
	$(AM_V_CCLD)$(sanitizing_cc) -o $@ $^ $(JANSSON_LIBS)
$(sanitized)/random-code: $(call sanitized_objects,$(tests_sim_random_code_test_SOURCES)) \
		$(call sanitized_objects,$(tests_sim_librig_a_SOURCES)) $(sanitized)/libcore.a
	$(AM_V_CCLD)$(sanitizing_cc) -o $@ $(filter %.o,$^) $(sanitized_core_libs)
$(sanitized)/instructions: $(call sanitized_objects,$(tests_sim_instructions_test_SOURCES)) \
		$(call sanitized_objects,$(tests_sim_librig_a_SOURCES)) $(sanitized)/libcore.a
	$(AM_V_CCLD)$(sanitizing_cc) -o $@ $(filter %.o,$^) $(sanitized_core_libs) samples/libsample.a
$(sanitized)/tests/sim/instructions/%.o: private sanitizing_cc += $(sim_reference_cflags)

check-sim-sanitized: all $(filter tests/sim/%,$(check_PROGRAMS)) \
		$(addprefix $(sanitized)/,hip-sim instructions random-code) \
		$(addprefix $(sanitized)/sim/,hip-sim-core.so hip-sim-preload.so)
	export $(test_environment); $(srcdir)/tests/sim/run-sanitized $(sanitized)
else
bench-sim check-sim-long check-sim-sanitized:
	@echo 'hip-sim was not built; the summary of configure says why' >&2; exit 1
endif
