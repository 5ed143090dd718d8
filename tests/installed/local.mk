## `make installcheck`: Automake's TAP driver on tests that see only the installed files.
## INSTALLCHECK_SAMPLES=all builds a copy of every sample; common.bash has the other settings.


installed_tests = \
	tests/installed/link-device.test \
	tests/installed/link-host.test \
	tests/installed/examples.test \
	tests/installed/copy.test \
	tests/installed/files.test
installed_logs = $(installed_tests:.test=.log)

EXTRA_DIST += $(installed_tests) \
	tests/installed/common.bash \
	tests/installed/consumers/both.hip \
	tests/installed/consumers/device.hip \
	tests/installed/consumers/expect.h \
	tests/installed/consumers/host.c \
	tests/installed/consumers/own.hip \
	tests/installed/consumers/use-device.h \
	tests/installed/consumers/use-host.h
CLEANFILES += installcheck.log $(installed_logs) $(installed_tests:.test=.trs)

installed_environment = CC='$(CC)' PKG_CONFIG='$(PKG_CONFIG)' \
	bindir='$(bindir)' pkgconfigdir='$(pkgconfigdir)' pkglibexecdir='$(pkglibexecdir)'

installcheck-local:
	$(AM_V_at)rm -f installcheck.log $(installed_logs)
	$(AM_V_at)$(MAKE) $(AM_MAKEFLAGS) installcheck.log TEST_SUITE_LOG=installcheck.log \
		TEST_LOGS='$(installed_logs)' AM_TESTS_ENVIRONMENT="export $(installed_environment);"
