sim_report_bats = tests/sim/reports/arrays.bats tests/sim/reports/options.bats \
	tests/sim/reports/wording.bats
EXTRA_DIST += $(sim_report_bats) tests/sim/reports/common.bash tests/sim/reports/middle.c

if SIM
if BATS
TESTS += $(sim_report_bats)
endif

check_PROGRAMS += tests/sim/reports/reports
tests_sim_reports_reports_SOURCES = tests/sim/reports/reports.hip tests/sim/cases.h
tests_sim_reports_reports_LINK = $(HIP_LINK)
tests_sim_reports_reports_LDADD = $(HIP_LIBS) -ldl
tests/sim/reports/reports.o: private OBJECT_HIPFLAGS = -gline-tables-only

check_PROGRAMS += tests/sim/reports/arrays tests/sim/reports/arrays-O0
tests_sim_reports_arrays_SOURCES = tests/sim/reports/arrays.hip tests/sim/cases.h
tests_sim_reports_arrays_LINK = $(HIP_LINK)
tests_sim_reports_arrays_LDADD = $(HIP_LIBS)
tests/sim/reports/arrays.o: private OBJECT_HIPFLAGS = -g
tests_sim_reports_arrays_O0_SOURCES = tests/sim/reports/arrays-O0.hip
tests_sim_reports_arrays_O0_LINK = $(HIP_LINK)
tests_sim_reports_arrays_O0_LDADD = $(HIP_LIBS)
tests/sim/reports/arrays-O0.o: private OBJECT_HIPFLAGS = -g -O0
endif
