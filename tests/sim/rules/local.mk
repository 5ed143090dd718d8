## One program for the checkers of barriers, waits, atomics, heaps and HIP's calls, built twice.
rules_headers = tests/sim/cases.h tests/sim/rules/atomics.h tests/sim/rules/barriers.h \
	tests/sim/rules/calls.h tests/sim/rules/heap.h tests/sim/rules/main.h \
	tests/sim/rules/twins.h tests/sim/rules/waits.h
check_PROGRAMS += tests/sim/rules/optimised tests/sim/rules/unoptimised
tests_sim_rules_optimised_SOURCES = tests/sim/rules/optimised.hip $(rules_headers)
tests_sim_rules_optimised_LINK = $(HIP_LINK)
tests_sim_rules_optimised_LDADD = $(HIP_LIBS)
tests/sim/rules/optimised.o: private OBJECT_HIPFLAGS = -gline-tables-only -O3
tests_sim_rules_unoptimised_SOURCES = tests/sim/rules/unoptimised.hip
tests_sim_rules_unoptimised_LINK = $(HIP_LINK)
tests_sim_rules_unoptimised_LDADD = $(HIP_LIBS)
tests/sim/rules/unoptimised.o: private OBJECT_HIPFLAGS = -gline-tables-only -O0
