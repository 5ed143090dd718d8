check_PROGRAMS += tests/sim/instructions.test
TESTS += tests/sim/instructions.test
tests_sim_instructions_test_SOURCES = \
	tests/sim/instructions/access.h \
	tests/sim/instructions/access_cases.c \
	tests/sim/instructions/access_model.c \
	tests/sim/instructions/access_watch.c \
	tests/sim/instructions/access_watch.h \
	tests/sim/instructions/buffers.c \
	tests/sim/instructions/expect.c \
	tests/sim/instructions/family.h \
	tests/sim/instructions/flow.c \
	tests/sim/instructions/hardware_registers.c \
	tests/sim/instructions/lanes.c \
	tests/sim/instructions/main.c \
	tests/sim/instructions/ordering.c \
	tests/sim/instructions/pointers.c \
	tests/sim/instructions/register_moves.c \
	tests/sim/instructions/scalar.c \
	tests/sim/instructions/scalar_memory.c \
	tests/sim/instructions/shared_memory.c
tests_sim_instructions_test_CPPFLAGS = $(hip_sim_CPPFLAGS)
tests_sim_instructions_test_CFLAGS = $(sim_cflags)
tests_sim_instructions_test_LDADD = $(sim_rig_libs) samples/libsample.a
