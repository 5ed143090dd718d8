# hip.m4 - find a HIP toolchain and prove that it works          -*- Autoconf -*-
#
# SYNOPSIS
#
#   HIP_INIT([ACTION-IF-FOUND], [ACTION-IF-NOT-FOUND])
#   HIP_CHECK_FLAG(FLAG, [ACTION-IF-ACCEPTED], [ACTION-IF-NOT])
#
# DESCRIPTION
#
#   HIP_INIT finds hipcc (or nvcc), chooses the GPU targets, then links a
#   kernel, a program with relocatable device code (rdc), and a C program that
#   calls the runtime.  It needs no GPU.  On failure $hip_error holds the cause
#   and the cure, and ACTION-IF-NOT-FOUND runs; the default stops configure.
#
#   It adds --with-rocm, --with-hip-platform and --with-offload-arch, reads
#   HIPCC, HIPFLAGS, ROCM_PATH, HIP_PATH and HCC_AMDGPU_TARGET, and never
#   changes CPPFLAGS, CFLAGS, LDFLAGS or LIBS.  It substitutes:
#
#     HIPCC             the compiler
#     HIP_TOOL_FLAGS    what this toolchain needs on every command line
#     HIP_OFFLOAD_ARCH  the targets, separated by spaces
#     HIP_ARCH_FLAGS    the targets as options, for compiling and for linking
#     HIP_SOURCE_FLAGS  what makes the compiler read a .hip file
#     HIP_RDC_FLAGS     for compiling rdc
#     HIP_RDC_LDFLAGS   for linking rdc
#     HIP_CPPFLAGS      for C or C++ that includes <hip/hip_runtime_api.h>
#     HIP_LIBS          the runtime library
#
#   It sets the shell variables hip_platform (amd or nvidia), hip_root and,
#   for amd, hip_clang_bindir.  Under Automake it defines the conditionals
#   HAVE_HIP and HIP_NVIDIA; hip.am has the matching rules.
#
#   HIP_CHECK_FLAG, after HIP_INIT, tests whether the compiler takes FLAG.
#
# LICENSE
#
#   Copyright (c) 2027 The hip-samples authors
#   SPDX-License-Identifier: MIT

#serial 1

AC_DEFUN([HIP_INIT],
[AC_REQUIRE([AC_PROG_CC])dnl
AC_REQUIRE([_HIP_OPTIONS])dnl
AC_REQUIRE([_HIP_SHELL_FUNCTIONS])dnl
hip_error=
_HIP_FIND_COMPILER
AS_IF([test -z "$hip_error"], [_HIP_PLATFORM_FLAGS])
AS_IF([test -z "$hip_error"], [_HIP_CHOOSE_TARGETS])
AS_IF([test -z "$hip_error"], [_HIP_PROVE_KERNEL])
AS_IF([test -z "$hip_error"], [_HIP_PROVE_RDC])
AS_IF([test -z "$hip_error"], [_HIP_PROVE_C])
rm -rf conftest*
m4_map_args([AC_SUBST], [HIP_TOOL_FLAGS], [HIP_OFFLOAD_ARCH], [HIP_ARCH_FLAGS],
  [HIP_SOURCE_FLAGS], [HIP_RDC_FLAGS], [HIP_RDC_LDFLAGS], [HIP_CPPFLAGS], [HIP_LIBS])dnl
AC_PROVIDE_IFELSE([AM_INIT_AUTOMAKE], [_HIP_AUTOMAKE])
AS_IF([test -z "$hip_error"], [$1], [m4_default([$2], [AC_MSG_ERROR([$hip_error])])])
])

AC_DEFUN([HIP_CHECK_FLAG],
[_HIP_CACHE_CHECK([whether $HIPCC takes $1], [flag_$1],
  [AS_IF([hip_accepts $HIP_ARCH_FLAGS $1], [hip_result=yes], [hip_result=no])])
AS_IF([test "$hip_result" = yes], [$2], [$3])
])

AC_DEFUN([_HIP_OPTIONS],
[AC_ARG_WITH([rocm],
  [AS_HELP_STRING([--with-rocm=DIR], [use the ROCm installed in DIR])])
AC_ARG_WITH([hip-platform],
  [AS_HELP_STRING([--with-hip-platform=amd|nvidia],
    [build with hipcc or with nvcc @<:@amd, or nvidia if there is only nvcc@:>@])])
AC_ARG_WITH([offload-arch],
  [AS_HELP_STRING([--with-offload-arch=LIST|all],
    [GPU targets @<:@HCC_AMDGPU_TARGET, else the GPUs present, else gfx90a,gfx1030@:>@])])
AC_ARG_VAR([HIPCC], [HIP compiler command])
AC_ARG_VAR([HIPFLAGS], [HIP compiler flags; CFLAGS and CXXFLAGS never reach that compiler])
AC_ARG_VAR([ROCM_PATH], [where ROCm is installed])
AC_ARG_VAR([HIP_PATH], [where HIP is installed])
AC_ARG_VAR([HCC_AMDGPU_TARGET], [GPU targets, as gem5 names them])
])

AC_DEFUN([_HIP_AUTOMAKE],
[AM_CONDITIONAL([HAVE_HIP], [test -z "$hip_error"])
AM_CONDITIONAL([HIP_NVIDIA], [test "$hip_platform" = nvidia])
dnl make would export these as empty, which hipcc does not take for unset.
AM_SUBST_NOTMAKE([ROCM_PATH])AM_SUBST_NOTMAKE([HIP_PATH])AM_SUBST_NOTMAKE([HCC_AMDGPU_TARGET])
dnl One position-independent object serves both kinds of Libtool library.
AC_CONFIG_COMMANDS_PRE([AS_IF([test "$enable_shared" = no],
  [HIP_LIBTOOL_MODE=-prefer-pic], [HIP_LIBTOOL_MODE=-shared])])
AC_SUBST([HIP_LIBTOOL_MODE])
])

AC_DEFUN([_HIP_SHELL_FUNCTIONS],
[# Runs the compiler, logs it, and keeps its first complaint in $hip_complaint.
hip_compile ()
{
  set x $HIPCC $HIP_TOOL_FLAGS $HIPFLAGS "$[@]"; shift
  AS_ECHO(["$as_me: $[*]"]) >&AS_MESSAGE_LOG_FD
  "$[@]" >conftest.err 2>&1
  hip_status=$?
  cat conftest.err >&AS_MESSAGE_LOG_FD
  hip_complaint=`{ grep -i -e error -e fatal conftest.err; cat conftest.err; } |
    sed '/command failed/d; q'`
  return $hip_status
}

# Succeeds if the compiler takes these options.  Skipping the headers makes it quick.
hip_accepts ()
{
  : >conftest_empty.hip
  AS_IF([test "$hip_platform" = amd],
    [hip_compile "$[@]" -nogpuinc -fsyntax-only -c conftest_empty.hip],
    [hip_compile "$[@]" -x cu -dryrun -c conftest_empty.hip])
}

# Prints the options that select these targets.  NVIDIA's include PTX, for later GPUs.
hip_arch_flags ()
{
  for hip_arch
  do
    AS_IF([test "$hip_platform" = amd],
      [printf '%s ' "--offload-arch=$hip_arch"],
      [printf '%s ' "-gencode=arch=compute_${hip_arch@%:@sm_},code=$hip_arch" \
        "-gencode=arch=compute_${hip_arch@%:@sm_},code=compute_${hip_arch@%:@sm_}"])
  done | sed 's/ $//'
}

# Prints the first of these files that can be run.
hip_first_program ()
{
  for hip_file
  do
    AS_IF([AS_EXECUTABLE_P(["$hip_file"])], [AS_ECHO(["$hip_file"]); return])
  done
}

# Writes a program whose kernel calls a device function, as two files and as one.
hip_write_sources ()
{
  AS_IF([test "$hip_platform" = amd], [echo '@%:@include <hip/hip_runtime.h>']) >conftest_head.hip
  { cat conftest_head.hip
    echo '__device__ int twice(int x) { return 2 * x; }'
  } >conftest_function.hip
  { cat conftest_head.hip
    echo '__device__ int twice(int);'
    echo '__global__ void kernel(int *x) { *x = twice(*x); }'
    echo 'int main() { kernel<<<1, 1>>>(0); }'
  } >conftest_main.hip
  cat conftest_function.hip conftest_main.hip >conftest_whole.hip
}
])

# _HIP_CACHE_CHECK(MESSAGE, KEY, COMMANDS)
# COMMANDS set hip_result.  The key includes the compiler, which --with-rocm can change.
AC_DEFUN([_HIP_CACHE_CHECK],
[hip_cache=`AS_ECHO(["hip_cv_$2 $HIPCC"]) | $as_tr_sh`
hip_complaint="(the result was cached)"
AC_CACHE_CHECK([$1], [$hip_cache], [$3
  AS_VAR_COPY([$hip_cache], [hip_result])])
AS_VAR_COPY([hip_result], [$hip_cache])
])

AC_DEFUN([_HIP_FIND_COMPILER],
[AC_MSG_CHECKING([for the HIP compiler])
hip_platform=`AS_ECHO(["$with_hip_platform"]) | tr A-Z a-z`
AS_CASE([$with_rocm], [''|yes|no], [hip_root=], [hip_root=${with_rocm%/}])
AS_IF([test "$with_rocm" = no], [: "${hip_platform:=none}"])
AS_CASE([$hip_platform],
  [''|amd|nvidia], [AS_IF([test -z "$HIPCC"], [_HIP_SEARCH])],
  [none], [hip_error="HIP was turned off by --without-rocm"],
  [hip_error="unknown HIP platform '$with_hip_platform': use --with-hip-platform=amd or nvidia"])
AS_IF([test -z "$hip_error"], [_HIP_IDENTIFY])
AS_IF([test -z "$hip_error"], [AC_MSG_RESULT([$HIPCC])], [AC_MSG_RESULT([no])])
])

# A place that the user named is never passed over in silence.
AC_DEFUN([_HIP_SEARCH],
[AS_IF([test "$hip_platform" = nvidia], [],
  [test -n "$hip_root"],
    [HIPCC=`hip_first_program "$hip_root/bin/hipcc"`
     AS_IF([test -z "$HIPCC"],
       [hip_error="there is no $hip_root/bin/hipcc: correct --with-rocm, or set HIPCC"],
       dnl hipcc would follow these into another ROCm.
       [test "${ROCM_PATH-$hip_root}:${HIP_PATH-$hip_root}" != "$hip_root:$hip_root"],
       [HIPCC="env -u ROCM_PATH -u HIP_PATH $HIPCC"])],
  [test -n "$ROCM_PATH$HIP_PATH"],
    [HIPCC=`hip_first_program ${ROCM_PATH:+"$ROCM_PATH/bin/hipcc"} ${HIP_PATH:+"$HIP_PATH/bin/hipcc"}`
     AS_IF([test -z "$HIPCC"],
       [hip_error="there is no bin/hipcc in ${ROCM_PATH:+ROCM_PATH ($ROCM_PATH) }${HIP_PATH:+HIP_PATH ($HIP_PATH) }- correct or unset it, or use --with-rocm=DIR"])],
  [HIPCC=`hip_first_program "$(command -v hipcc)" /opt/rocm/bin/hipcc \
     $(ls -d /opt/rocm?*/bin/hipcc 2>/dev/null | sort -rV) /usr/bin/hipcc`])
AS_IF([test -z "$HIPCC$hip_error" && test "$hip_platform" != amd],
  [HIPCC=`hip_first_program "$(command -v nvcc)" "${CUDA_PATH-/usr/local/cuda}/bin/nvcc"`])
AS_IF([test -n "$HIPCC$hip_error"], [],
  [test "$hip_platform" = nvidia],
  [hip_error="nvcc was not found: install the CUDA toolkit, or set HIPCC to its nvcc"],
  [hip_error="hipcc was not found: install it (apt install hipcc), or use --with-rocm=DIR or HIPCC=PATH"])
])

AC_DEFUN([_HIP_IDENTIFY],
[AS_IF([$HIPCC --version >conftest.err 2>&1],
  [AS_IF([grep 'Cuda compil' conftest.err >/dev/null], [hip_found=nvidia], [hip_found=amd])
   AS_IF([test "${hip_platform:=$hip_found}" != $hip_found],
     [hip_error="$HIPCC is a compiler for $hip_found, not $hip_platform: change HIPCC or --with-hip-platform"])],
  [hip_error="the HIP compiler '$HIPCC' does not run: `sed q conftest.err`
Reinstall it (apt install hipcc), or set HIPCC to one that works."])
cat conftest.err >&AS_MESSAGE_LOG_FD
])

AC_DEFUN([_HIP_PLATFORM_FLAGS],
[AS_IF([test $hip_platform = amd],
  [hip_header=hip/hip_runtime_api.h hip_runtime=amdhip64 hip_oldest=gfx900
   hip_runtime_cure="install the runtime (apt install libamdhip64-dev), or use --with-rocm=DIR"
   HIP_CPPFLAGS=-D__HIP_PLATFORM_AMD__
   HIP_TOOL_FLAGS= HIP_SOURCE_FLAGS= HIP_RDC_FLAGS=-fgpu-rdc
   HIP_RDC_LDFLAGS="-fgpu-rdc --hip-link -Wl,-z,noexecstack"
   hip_clang_bindir=`$HIPCC --offload-arch=$hip_oldest -print-resource-dir 2>/dev/null |
     sed -n 's|/lib[[^/]]*/clang/[[^/]]*$|/bin|p'`],
  [hip_header=cuda_runtime_api.h hip_runtime=cudart
   hip_oldest=`$HIPCC --list-gpu-code | sed q`
   hip_runtime_cure="install the whole CUDA toolkit, or set HIPCC to the nvcc of one"
   HIP_CPPFLAGS=-D__HIP_PLATFORM_NVIDIA__
   HIP_TOOL_FLAGS=-forward-unknown-to-host-compiler HIP_SOURCE_FLAGS="-x cu"
   HIP_RDC_FLAGS=-rdc=true HIP_RDC_LDFLAGS=-rdc=true])

# The runtime lies beside the compiler, which may follow a command such as ccache.
for hip_word in $HIPCC; do
  hip_file=`command -v -- "$hip_word"` && hip_file=`readlink -f "$hip_file"` &&
    test -f "${hip_file%/*/*}/include/$hip_header" && hip_root=${hip_file%/*/*}
done
# A script that wraps the compiler can lie anywhere, so ask which header it reads.
AS_IF([test ! -f "$hip_root/include/$hip_header"],
  [echo "@%:@include <$hip_header>" >conftest_header.hip
   hip_compile `hip_arch_flags $hip_oldest` $HIP_SOURCE_FLAGS -M -c conftest_header.hip
   hip_root=`tr ' ' '\n' <conftest.err | sed -n "s|/include/$hip_header\$||p" | sed q`
   hip_root=`cd -P "${hip_root:-/usr}" && pwd`])
HIP_LIBS=-l$hip_runtime
AS_IF([test "$hip_root" != /usr],
  [HIP_CPPFLAGS="$HIP_CPPFLAGS -isystem $hip_root/include"
   for hip_libdir in "$hip_root/lib64" "$hip_root/lib"; do
     AS_IF([test -f "$hip_libdir/lib$hip_runtime.so"],
       [HIP_LIBS="-L$hip_libdir -Wl,-rpath,$hip_libdir $HIP_LIBS"; break])
   done])
])

# Sets hip_wanted, and hip_named if each of them must work.
AC_DEFUN([_HIP_WANTED_TARGETS],
[hip_named=yes
AS_IF([test "${with_offload_arch+set}" = set],
  [hip_wanted=$with_offload_arch hip_targets_from=--with-offload-arch],
  [test $hip_platform = amd && test -n "$HCC_AMDGPU_TARGET"],
  [hip_wanted=$HCC_AMDGPU_TARGET hip_targets_from=HCC_AMDGPU_TARGET],
  [hip_named=no hip_targets_from="the GPUs present"
   AS_IF([test $hip_platform = amd],
     [hip_wanted=`PATH=$PATH:$hip_root/bin rocm_agent_enumerator -t GPU 2>/dev/null |
        grep '^gfx[[1-9]]'`],
     [hip_wanted=`nvidia-smi --query-gpu=compute_cap --format=csv,noheader 2>/dev/null |
        sed -n 's/^\([[0-9]]*\)\.\([[0-9]]\)$/sm_\1\2/p'`])])
hip_wanted=`AS_ECHO(["$hip_wanted"]) | tr 'A-Z,;\r\n\t' 'a-z     ' | sed 's/^ *//; s/ *$//'`
AS_CASE([$hip_platform:$hip_wanted],
  [amd:all], [hip_named=no hip_wanted="gfx803 gfx900 gfx902 gfx906 gfx908 gfx90a gfx942
    gfx1010 gfx1030 gfx1100 gfx1101 gfx1102"],
  [nvidia:all], [hip_named=no hip_wanted=`$HIPCC --list-gpu-code`],
  [*:*[[!a-z0-9_:+\ -]]*],
    [hip_error="'$hip_wanted' ($hip_targets_from) is not a list of GPU targets, such as $hip_oldest"],
  [*: | *:yes | *:no], [AS_IF([test $hip_named = yes],
    [hip_error="$hip_targets_from needs a list of GPU targets, such as $hip_oldest, or 'all'"])])
])

AC_DEFUN([_HIP_CHOOSE_TARGETS],
[_HIP_WANTED_TARGETS
HIP_OFFLOAD_ARCH= hip_targets_left_out=
for hip_target in $hip_wanted; do
  test -z "$hip_error" || break
  AS_CASE([" $HIP_OFFLOAD_ARCH $hip_targets_left_out "], [*" $hip_target "*], [continue])
  _HIP_CACHE_CHECK([whether $HIPCC knows $hip_target], [target_$hip_target],
    [AS_IF([hip_accepts `hip_arch_flags $hip_target`], [hip_result=yes], [hip_result=no])])
  hip_cause=$hip_complaint
  AS_IF([test $hip_result = yes],
    [HIP_OFFLOAD_ARCH="${HIP_OFFLOAD_ARCH:+$HIP_OFFLOAD_ARCH }$hip_target"],
    [! hip_accepts `hip_arch_flags $hip_oldest`], [_HIP_BROKEN([compile for any GPU])],
    [test $hip_named = yes],
    [hip_error="$HIPCC cannot build for the target '$hip_target' ($hip_targets_from):
  $hip_cause
Name a target that it knows, such as $hip_oldest, or 'all'; a newer GPU needs a newer compiler."],
    [hip_targets_left_out="${hip_targets_left_out:+$hip_targets_left_out }$hip_target"])
done
AS_IF([test -z "$HIP_OFFLOAD_ARCH"],
  [hip_targets_from="the default"
   AS_IF([test $hip_platform = amd],
     [HIP_OFFLOAD_ARCH="gfx90a gfx1030"], [HIP_OFFLOAD_ARCH=$hip_oldest])])
HIP_ARCH_FLAGS=`hip_arch_flags $HIP_OFFLOAD_ARCH`
])

# _HIP_BROKEN(WHAT)
AC_DEFUN([_HIP_BROKEN],
[hip_error="$HIPCC cannot $1:
  $hip_complaint
Check HIPFLAGS, and that the compiler, its linker, its device libraries and the runtime's
headers come from one release (apt install --reinstall hipcc).  config.log has the command."])

AC_DEFUN([_HIP_PROVE_KERNEL],
[hip_write_sources
# clang takes the first lld that it finds, and an older one cannot read its bitcode.
AS_IF([test $hip_platform = amd && test -x "$hip_clang_bindir/lld"],
  [HIP_TOOL_FLAGS=-B$hip_clang_bindir])
_HIP_CACHE_CHECK([whether $HIPCC links a kernel for $HIP_OFFLOAD_ARCH], [kernel_$HIP_OFFLOAD_ARCH],
  [AS_IF([hip_compile $HIP_ARCH_FLAGS $HIP_SOURCE_FLAGS conftest_whole.hip -o conftest $HIP_LIBS &&
          test -s conftest],
    [hip_result=yes], [hip_result=no])])
AS_IF([test $hip_result = no], [_HIP_BROKEN([link a kernel])])
])

AC_DEFUN([_HIP_PROVE_RDC],
[# Left to add the runtime itself, clang also adds a RUNPATH.
AS_IF([test $hip_platform = amd],
  [HIP_CHECK_FLAG([-no-hip-rt], [HIP_RDC_LDFLAGS="$HIP_RDC_LDFLAGS -no-hip-rt"])])
hip_flags=`hip_arch_flags ${HIP_OFFLOAD_ARCH%% *}`
_HIP_CACHE_CHECK([whether $HIPCC links relocatable device code], [rdc],
  [AS_IF([hip_compile $hip_flags $HIP_RDC_FLAGS $HIP_SOURCE_FLAGS \
            -c conftest_function.hip conftest_main.hip &&
          hip_compile $hip_flags $HIP_RDC_LDFLAGS \
            conftest_function.o conftest_main.o -o conftest $HIP_LIBS],
    [hip_result=yes], [hip_result=no])])
AS_IF([test $hip_result = no], [_HIP_BROKEN([link relocatable device code])])
])

AC_DEFUN([_HIP_PROVE_C],
[AS_IF([test $hip_platform = amd], [hip_call=hipDeviceSynchronize], [hip_call=cudaDeviceSynchronize])
_HIP_CACHE_CHECK([whether $CC links the HIP runtime], [c],
  [hip_saved_CPPFLAGS=$CPPFLAGS hip_saved_LIBS=$LIBS
   CPPFLAGS="$CPPFLAGS $HIP_CPPFLAGS" LIBS="$HIP_LIBS $LIBS"
   AC_LANG_PUSH([C])
   AC_LINK_IFELSE([AC_LANG_PROGRAM([[@%:@include <$hip_header>]], [[return $hip_call();]])],
     [hip_result=yes], [hip_result=no])
   AC_LANG_POP([C])
   CPPFLAGS=$hip_saved_CPPFLAGS LIBS=$hip_saved_LIBS])
AS_IF([test $hip_result = no],
  [hip_error="$CC cannot use <$hip_header> and $HIP_LIBS:
$hip_runtime_cure.  config.log has the command."])
])
