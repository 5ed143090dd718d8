# HIPS_SIM
# --------
# Decides whether to build hip-sim.  Call after HIP_INIT.  Sets the conditional SIM, the shell
# variable sim_summary, and the flags that sim/local.mk uses.
AC_DEFUN([HIPS_SIM], [
AC_ARG_ENABLE([sim],
  [AS_HELP_STRING([--disable-sim], [leave out hip-sim, which runs HIP programs without a GPU])],
  [], [enable_sim=auto])
AC_ARG_VAR([LLVM_CONFIG], [llvm-config of the LLVM with which hip-sim decodes instructions])

AS_IF([test "$enable_sim" = no], [sim_obstacle=--disable-sim],
      [test "$hip_platform" != amd], [sim_obstacle="it simulates only AMD GPUs"],
      [_HIPS_SIM_FIND_LIBRARIES
       sim_obstacle=${sim_missing:+install$sim_missing}])

AS_IF([test -z "$sim_obstacle"], [sim_summary=yes],
      [test "$enable_sim" = yes], [AC_MSG_ERROR([cannot build hip-sim: $sim_obstacle])],
      [sim_summary="no ($sim_obstacle)"])
AM_CONDITIONAL([SIM], [test -z "$sim_obstacle"])
])

# Lists in sim_missing the Debian packages that are wanted.
AC_DEFUN([_HIPS_SIM_FIND_LIBRARIES], [
sim_missing=
PKG_CHECK_MODULES([SIM_DRM], [libdrm_amdgpu], [], [sim_missing="$sim_missing libdrm-dev"])
PKG_CHECK_MODULES([SIM_ELF], [libelf libdw], [], [sim_missing="$sim_missing libdw-dev"])
PKG_CHECK_MODULES([SIM_ZSTD], [libzstd], [], [sim_missing="$sim_missing libzstd-dev"])

dnl An LLVM of the HIP compiler's version knows every instruction that it emits.
sim_llvm_major=`"$hip_clang_bindir/clang" -dumpversion 2>/dev/null | cut -d. -f1`
AC_PATH_PROG([LLVM_CONFIG], [llvm-config-$sim_llvm_major], [$hip_clang_bindir/llvm-config])
SIM_LLVM_CPPFLAGS="-isystem `$LLVM_CONFIG --includedir 2>/dev/null || echo .`"
SIM_LLVM_LIBS=`$LLVM_CONFIG --link-shared --ldflags --libs 2>/dev/null | tr '\n' ' '`
AC_SUBST([SIM_LLVM_CPPFLAGS])
AC_SUBST([SIM_LLVM_LIBS])
dnl The tests of instructions make their code with this assembler.
AC_SUBST([LLVM_MC], [`$LLVM_CONFIG --bindir 2>/dev/null`/llvm-mc])

dnl Older HSA headers know the byte order only on x86.
AC_SUBST([SIM_HSA_CPPFLAGS], [-DLITTLEENDIAN_CPU=])

sim_saved_CPPFLAGS=$CPPFLAGS
sim_saved_LIBS=$LIBS
CPPFLAGS="$CPPFLAGS $HIP_CPPFLAGS $SIM_HSA_CPPFLAGS $SIM_LLVM_CPPFLAGS"
LIBS="$SIM_LLVM_LIBS $LIBS"
AC_CHECK_HEADER([hsa/amd_hsa_signal.h], [], [sim_missing="$sim_missing libhsa-runtime-dev"])
AC_CACHE_CHECK([for LLVM's AMDGPU disassembler], [hips_cv_llvm_disassembler],
  [AC_LINK_IFELSE(
    [AC_LANG_PROGRAM([[#include <llvm-c/Target.h>]], [[LLVMInitializeAMDGPUDisassembler();]])],
    [hips_cv_llvm_disassembler=yes], [hips_cv_llvm_disassembler=no])])
CPPFLAGS=$sim_saved_CPPFLAGS
LIBS=$sim_saved_LIBS
AS_IF([test "$hips_cv_llvm_disassembler" = no],
  [sim_missing="$sim_missing llvm-$sim_llvm_major-dev"])
])
