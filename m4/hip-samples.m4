# Checks for this package alone.  Unlike hip.m4, this file is not installed.

# Sets the warnings and code generation flags for our own C and HIP sources.
AC_DEFUN([HIPS_COMPILER_FLAGS],
[AC_ARG_ENABLE([werror], [AS_HELP_STRING([--enable-werror], [treat warnings as errors])])
WARNING_CFLAGS="-Wall -Wextra"
AS_IF([test $hip_platform = amd],
  [hips_werror=-Werror
   PROJECT_HIPFLAGS=$WARNING_CFLAGS
   # By default clang names things after the absolute path, and builds do not reproduce.
   HIP_CHECK_FLAG([-cuid=name],
     [PROJECT_HIPFLAGS="$PROJECT_HIPFLAGS "'-cuid=$(PACKAGE)-$(basename $[@])'])],
  [hips_werror="-Werror=all-warnings -Xcompiler=-Werror"
   # Without guards and exceptions, launchers need no libstdc++.
   PROJECT_HIPFLAGS="-O3 -Xcompiler=-Wall,-Wextra,-fno-threadsafe-statics,-fno-exceptions"])
AS_IF([test "$enable_werror" = yes],
  [WARNING_CFLAGS="$WARNING_CFLAGS -Werror" PROJECT_HIPFLAGS="$PROJECT_HIPFLAGS $hips_werror"])
AC_SUBST([WARNING_CFLAGS])
AC_SUBST([PROJECT_HIPFLAGS])
])

# Tests what build-aux/pch.mk relies on: that each pass picks its own header from a folder.
AC_DEFUN([HIPS_PRECOMPILED_HEADERS],
[AC_CACHE_CHECK([whether $HIPCC can use precompiled headers], [hips_cv_pch],
  [mkdir conftest.pch
   echo 'typedef int precompiled;' >conftest.h
   echo 'precompiled x;' >conftest.hip
   hips_flags="--offload-arch=${HIP_OFFLOAD_ARCH%% *} -nogpuinc -c"
   hips_emit="$hips_flags -x hip -Xclang -emit-pch conftest.h"
   AS_IF([test $hip_platform = amd &&
          hip_compile $hips_emit --cuda-host-only -o conftest.pch/host &&
          hip_compile $hips_emit --cuda-device-only -emit-llvm -o conftest.pch/device &&
          hip_compile $hips_flags -fsyntax-only -include-pch conftest.pch conftest.hip],
     [hips_cv_pch=yes], [hips_cv_pch=no])
   rm -rf conftest*])
AM_CONDITIONAL([PCH], [test $hips_cv_pch = yes])
])

# hiprtc is part of the runtime library up to ROCm 5, and a library of its own after that.
AC_DEFUN([HIPS_RUNTIME_COMPILER],
[AS_IF([test $hip_platform = amd],
  [AC_CHECK_LIB([amdhip64], [hiprtcCreateProgram], [HIPRTC_LIBS=], [HIPRTC_LIBS=-lhiprtc],
    [$HIP_LIBS])],
  [HIPRTC_LIBS=-lnvrtc])
AC_SUBST([HIPRTC_LIBS])
])

# Samples that use one of MISSING_FEATURES, as samples/catalog names them, are not built.
AC_DEFUN([HIPS_MISSING_FEATURES],
[AS_IF([test $hip_platform = nvidia],
  [MISSING_FEATURES=amd
   AC_CHECK_LIB([cudart], [cudaLibraryLoadData], [:],
     [MISSING_FEATURES="$MISSING_FEATURES code-object hiprtc"
      HIPS_LEFT_OUT([samples that load modules], [CUDA 12.8 or later])],
     [$HIP_LIBS])])
AC_SUBST([MISSING_FEATURES])
])

# HIPS_LEFT_OUT(FEATURE, WHAT-TO-INSTALL) adds a line to the summary.
AC_DEFUN([HIPS_LEFT_OUT],
[hips_left_out="${hips_left_out:+$hips_left_out
              }$1 (install $2)"])

# HIPS_OPTIONAL(CONDITIONAL, VALUE, FEATURE, DEBIAN-PACKAGE)
# An empty VALUE means that FEATURE is left out.
AC_DEFUN([HIPS_OPTIONAL],
[AM_CONDITIONAL([$1], [test -n "$2"])
AS_IF([test -z "$2"], [HIPS_LEFT_OUT([$3], [$4])])
])
