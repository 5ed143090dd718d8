check_PROGRAMS += tests/sim/instructions.test
TESTS += tests/sim/instructions.test
tests_sim_instructions_test_SOURCES = \
	tests/sim/instructions/access.h \
	tests/sim/instructions/access_cases.c \
	tests/sim/instructions/access_model.c \
	tests/sim/instructions/access_watch.c \
	tests/sim/instructions/access_watch.h \
	tests/sim/instructions/alu/arithmetic.c \
	tests/sim/instructions/alu/cases.c \
	tests/sim/instructions/alu/compare.c \
	tests/sim/instructions/alu/convert.c \
	tests/sim/instructions/alu/division.c \
	tests/sim/instructions/alu/dpp.c \
	tests/sim/instructions/alu/dpp.h \
	tests/sim/instructions/alu/examples.c \
	tests/sim/instructions/alu/floats.c \
	tests/sim/instructions/alu/floats.h \
	tests/sim/instructions/alu/form.c \
	tests/sim/instructions/alu/form.h \
	tests/sim/instructions/alu/form_text.c \
	tests/sim/instructions/alu/integer.c \
	tests/sim/instructions/alu/operation.c \
	tests/sim/instructions/alu/operation.h \
	tests/sim/instructions/alu/predict.c \
	tests/sim/instructions/alu/predict.h \
	tests/sim/instructions/alu/result.c \
	tests/sim/instructions/alu/result.h \
	tests/sim/instructions/alu/special.c \
	tests/sim/instructions/alu/trial.c \
	tests/sim/instructions/alu/trial.h \
	tests/sim/instructions/alu/values.c \
	tests/sim/instructions/alu/values.h \
	tests/sim/instructions/buffers.c \
	tests/sim/instructions/completeness.c \
	tests/sim/instructions/completeness.h \
	tests/sim/instructions/expect.c \
	tests/sim/instructions/family.c \
	tests/sim/instructions/family.h \
	tests/sim/instructions/flow.c \
	tests/sim/instructions/hardware_registers.c \
	tests/sim/instructions/lanes.c \
	tests/sim/instructions/main.c \
	tests/sim/instructions/mnemonics.c \
	tests/sim/instructions/mnemonics.h \
	tests/sim/instructions/ordering.c \
	tests/sim/instructions/pointers.c \
	tests/sim/instructions/register_moves.c \
	tests/sim/instructions/scalar_memory.c \
	tests/sim/instructions/shared_memory.c
tests_sim_instructions_test_CPPFLAGS = $(hip_sim_CPPFLAGS)
## The references compute in each of the host's rounding modes.
sim_reference_cflags = -frounding-math
tests_sim_instructions_test_CFLAGS = $(sim_cflags) $(sim_reference_cflags)
tests_sim_instructions_test_LDADD = $(sim_rig_libs) samples/libsample.a
