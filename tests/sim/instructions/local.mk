check_PROGRAMS += tests/sim/instructions.test
TESTS += tests/sim/instructions.test
tests_sim_instructions_test_SOURCES = \
	tests/sim/instructions/expect.c \
	tests/sim/instructions/family.h \
	tests/sim/instructions/main.c \
	tests/sim/instructions/scalar.c
tests_sim_instructions_test_CPPFLAGS = $(hip_sim_CPPFLAGS)
tests_sim_instructions_test_CFLAGS = $(sim_cflags)
tests_sim_instructions_test_LDADD = $(sim_rig_libs) samples/libsample.a
