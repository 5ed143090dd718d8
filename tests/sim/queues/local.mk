check_PROGRAMS += tests/sim/queues.test
TESTS += tests/sim/queues.test
tests_sim_queues_test_SOURCES = \
	tests/sim/instructions/expect.c \
	tests/sim/instructions/family.c \
	tests/sim/queues/barriers.c \
	tests/sim/queues/compute_packets.c \
	tests/sim/queues/copy_packets.c \
	tests/sim/queues/initial_registers.c \
	tests/sim/queues/launch.c \
	tests/sim/queues/launch.h \
	tests/sim/queues/main.c
tests_sim_queues_test_CPPFLAGS = $(tests_sim_instructions_test_CPPFLAGS)
tests_sim_queues_test_CFLAGS = $(tests_sim_instructions_test_CFLAGS)
tests_sim_queues_test_LDADD = $(tests_sim_instructions_test_LDADD)
