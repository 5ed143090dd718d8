AC_PREREQ([2.69])
AC_INIT([hip-samples], [0.1.0])
AC_CONFIG_SRCDIR([samples/catalog])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AC_CONFIG_HEADERS([config.h])
AC_REQUIRE_AUX_FILE([tap-driver.sh])
AM_INIT_AUTOMAKE([1.15 foreign subdir-objects tar-ustar -Wall -Wno-portability -Werror])
AM_SILENT_RULES([yes])

AC_PROG_CC
AC_PROG_AWK
AC_PROG_LN_S
LT_INIT([disable-static pic-only])
AM_CONDITIONAL([SHARED], [test "$enable_shared" = yes])
m4_pattern_forbid([^PKG_PROG_PKG_CONFIG$], [install pkgconf, then run autoreconf again])
PKG_PROG_PKG_CONFIG
PKG_INSTALLDIR

HIP_INIT
AS_CASE([$HIP_OFFLOAD_ARCH], [*-generic*],
  [AC_MSG_ERROR([the doctor and the samples match code to GPUs by name, so the targets
must be processors, such as gfx1100, and not generic: $HIP_OFFLOAD_ARCH])])
AC_SUBST([hip_platform])
AC_SUBST([hip_clang_bindir])
AC_DEFINE_UNQUOTED([BUILT_TARGETS], ["$HIP_OFFLOAD_ARCH"], [The GPU targets built.])
HIPS_COMPILER_FLAGS
HIPS_PRECOMPILED_HEADERS
HIPS_RUNTIME_COMPILER
HIPS_MISSING_FEATURES

m4_include([sim/sim.m4])
HIPS_SIM

PKG_CHECK_MODULES([JANSSON], [jansson],
  [AC_DEFINE([HAVE_JANSSON], [1], [Define if Jansson can write JSON.])], [JANSSON_LIBS=])
dnl cmocka 2 deprecates assert_in_range in favour of names that cmocka 1 lacks.
PKG_CHECK_MODULES([CMOCKA], [cmocka],
  [CMOCKA_CFLAGS="$CMOCKA_CFLAGS -DCMOCKA_DISABLE_DEPRECATION_WARNINGS"], [CMOCKA_LIBS=])
AC_PATH_PROG([BATS], [bats])
AC_PATH_PROG([HELP2MAN], [help2man])
HIPS_OPTIONAL([JANSSON], [$JANSSON_LIBS], [--json and --report], [libjansson-dev])
HIPS_OPTIONAL([CMOCKA], [$CMOCKA_LIBS], [unit tests], [libcmocka-dev])
HIPS_OPTIONAL([BATS], [$BATS], [command tests], [bats])
HIPS_OPTIONAL([HELP2MAN], [$HELP2MAN], [man pages], [help2man])

AC_SUBST([SAMPLE_TESTS], ['$(sample_tests)'])
AC_CONFIG_FILES([Makefile])
AC_OUTPUT

cat <<EOF

$PACKAGE_STRING

  platform    $hip_platform, in $hip_root
  compiler    $HIPCC $HIP_TOOL_FLAGS
  targets     $HIP_OFFLOAD_ARCH (from $hip_targets_from)${hip_targets_left_out:+
              not $hip_targets_left_out, which this compiler does not know}
  hip-sim     $sim_summary
  left out    ${hips_left_out:-nothing}
  prefix      $prefix

Next: make && make check
EOF
