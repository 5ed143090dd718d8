AC_INIT([hip-samples-example], [1.0])
AC_CONFIG_AUX_DIR([build-aux])
AC_CONFIG_MACRO_DIRS([m4])
AM_INIT_AUTOMAKE([foreign])
LT_INIT

PKG_CHECK_MODULES([HOST], [hip-samples])
PKG_CHECK_MODULES([DEVICE], [hip-samples-device])

# Only because this project links the device archive: by default, build for what it holds.
: "${with_hip_platform=`$PKG_CONFIG --variable=platform hip-samples-device`}"
: "${with_offload_arch=`$PKG_CONFIG --variable=offload_arch hip-samples-device`}"
HIP_INIT

AC_CONFIG_FILES([Makefile])
AC_OUTPUT
