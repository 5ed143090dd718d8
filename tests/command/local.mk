command_tests = tests/command/copy.bats tests/command/doctor.bats tests/command/run.bats
EXTRA_DIST += $(command_tests) tests/command/fakes.bash tests/command/fake-runtime.c
CLEANFILES += tests/command/fake-runtime.so

if BATS
TESTS += $(command_tests)
if !HIP_NVIDIA
check_DATA += tests/command/fake-runtime.so
endif
endif

tests/command/fake-runtime.so: tests/command/fake-runtime.c
	$(AM_V_CCLD)$(MKDIR_P) $(@D) && $(COMPILE) $(LDFLAGS) -shared -fPIC -o $@ $<

if CMOCKA
check_PROGRAMS += tests/command/units.test
TESTS += tests/command/units.test
endif
tests_command_units_test_SOURCES = tests/command/units.c
tests_command_units_test_CPPFLAGS = $(AM_CPPFLAGS) $(command_cppflags) $(CMOCKA_CFLAGS)
tests_command_units_test_LDADD = $(command_libs) $(CMOCKA_LIBS)
tests_command_units_test_DEPENDENCIES = $(command_archives)
