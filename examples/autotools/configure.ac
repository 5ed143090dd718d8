AC_INIT([hip-samples-example], [1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign])
LT_INIT

PKG_CHECK_MODULES([HOST], [hip-samples])
PKG_CHECK_MODULES([DEVICE], [hip-samples-device])

# Only because this project links the device archive: by default, use the compiler that built it,
# and build for what it holds.
test -n "$HIPCC$with_rocm" || HIPCC=`$PKG_CONFIG --variable=hipcc hip-samples-device`
: "${with_offload_arch=`$PKG_CONFIG --variable=offload_arch hip-samples-device`}"
HIP_INIT

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
