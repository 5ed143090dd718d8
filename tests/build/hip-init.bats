#!/usr/bin/env bats
# HIP_INIT, in a project of its own, with the real compiler and with made-up installations.
# shellcheck disable=SC2016,SC2154 # Autoconf's and the scripts' own variables; helpers set ours
# shellcheck disable=SC2030,SC2031 # each test has its own environment

load ../common

setup_file() {
    [ "$hip_platform" = amd ] || skip "these tests need hipcc"
    cd "$BATS_FILE_TMPDIR" || return
    cat >configure.ac <<EOF
AC_INIT([consumer], [1])
m4_include([$top_srcdir/m4/hip.m4])
AS_IF([test -n "\$OPTIONAL"],
  [HIP_INIT([echo found], [echo "absent: \$hip_error"])], [HIP_INIT])
echo "compiler=\$HIPCC; platform=\$hip_platform; targets=\$HIP_OFFLOAD_ARCH;"
echo "c=\$HIP_CPPFLAGS \$HIP_LIBS; caller=\$CPPFLAGS|\$CFLAGS|\$LDFLAGS|\$LIBS;"
AC_OUTPUT
EOF
    autoconf
}

setup() {
    unset HIPCC HIPFLAGS ROCM_PATH HIP_PATH HCC_AMDGPU_TARGET
    cd "$BATS_TEST_TMPDIR" || return
    mkdir path
    PATH=$PWD/path:$PATH
    script path/rocm_agent_enumerator 'printf "%s\n" gfx000 $PRESENT'
}

configure() {
    "$BATS_FILE_TMPDIR/configure" "$@"
}

script() {
    printf '#!/bin/sh\n%s\n' "$2" >"$1"
    chmod +x "$1"
}

# A ROCm in the folder given, whose hipcc takes anything but gfx1200 and what REFUSE matches.
fake_rocm() {
    mkdir -p "$1/bin" "$1/include/hip" "$1/lib"
    echo 'int hipDeviceSynchronize(void);' >"$1/include/hip/hip_runtime_api.h"
    echo 'int hipDeviceSynchronize(void) { return 0; }' |
        $CC -shared -fPIC -x c - -o "$1/lib/libamdhip64.so"
    script "$1/bin/hipcc" 'case $* in *gfx1200* | ${REFUSE:-}) echo "error: refused"; exit 1 ;; esac
        case $* in *" -M "*) echo "x.o: x.hip ${0%/*}/../include/hip/hip_runtime_api.h" ;; esac
        echo "$*" >>calls; echo x >conftest'
}

@test "the real toolchain is proven, and the caller's variables are left alone" {
    run -0 configure CPPFLAGS=-DA CFLAGS=-O1 LDFLAGS=-Wl,-O1 LIBS=-lm
    output_has "links relocatable device code... yes" "platform=amd; targets=gfx90a gfx1030;" \
        "caller=-DA|-O1|-Wl,-O1|-lm;"
}

@test "'all' keeps what the real compiler knows, and gfx801 can be named" {
    run -0 configure --with-offload-arch=ALL
    output_has "targets=gfx803 gfx900 gfx902 gfx906 gfx908 gfx90a " " gfx1010 gfx1030"
    run -0 configure --with-offload-arch=gfx801
    output_has "targets=gfx801;"
}

@test "an unknown target and a broken real toolchain stop with the cause" {
    run -1 configure --with-offload-arch=gfx90a,gfx9999
    output_has "cannot build for the target 'gfx9999'" "invalid target ID"
    run -1 configure HIPFLAGS=-Wl,--no-such-option
    output_has "cannot link a kernel" "no-such-option" "Check HIPFLAGS"
}

@test "ROCm is found by --with-rocm, ROCM_PATH, HIP_PATH and HIPCC" {
    fake_rocm rocm
    for setting in --with-rocm="$PWD/rocm/" ROCM_PATH="$PWD/rocm" HIP_PATH="$PWD/rocm" \
        HIPCC="$PWD/rocm/bin/hipcc"; do
        run -0 configure "$setting"
        output_has "compiler=$PWD/rocm/bin/hipcc;" "-isystem $PWD/rocm/include -L$PWD/rocm/lib "
    done
}

# Runs configure with ./opt as /opt, and no hipcc on PATH.
configure_with_opt() {
    unshare --map-root-user --mount bash -ec 'mount --bind opt /opt
        for hipcc in $(type -aP hipcc); do mount --bind /dev/null "$hipcc"; done
        exec "$0"' "$BATS_FILE_TMPDIR/configure"
}

@test "with no hipcc on PATH, /opt/rocm is taken, or else the newest /opt/rocm*" {
    unshare --map-root-user --mount mount --bind . /opt || skip "mount namespaces are not allowed"
    fake_rocm opt/rocm-5.7.1
    fake_rocm opt/rocm-5.10.0
    run -0 configure_with_opt
    output_has "compiler=/opt/rocm-5.10.0/bin/hipcc;" "-L/opt/rocm-5.10.0/lib "
    ln -s rocm-5.7.1 opt/rocm
    run -0 configure_with_opt
    output_has "compiler=/opt/rocm/bin/hipcc;" "-L/opt/rocm-5.7.1/lib "
}

@test "a script that wraps hipcc gets the runtime of the compiler behind it" {
    fake_rocm rocm
    script path/hipcc "exec $PWD/rocm/bin/hipcc \"\$@\""
    run -0 configure
    output_has "compiler=$PWD/path/hipcc;" "-isystem $PWD/rocm/include -L$PWD/rocm/lib "
}

@test "a place that was named and has no hipcc is an error" {
    run -1 configure --with-rocm=/nonexistent
    output_has "there is no /nonexistent/bin/hipcc"
    run -1 configure ROCM_PATH=/nonexistent
    output_has "ROCM_PATH (/nonexistent)"
    run -1 configure HIPCC=/nonexistent
    output_has "does not run" "apt install hipcc"
    run -1 configure --with-hip-platform=intel
    output_has "unknown HIP platform"
}

@test "targets come from the option, else gem5's variable, else the GPUs present" {
    fake_rocm rocm
    export HIPCC=$PWD/rocm/bin/hipcc
    PRESENT=gfx906 run -0 configure HCC_AMDGPU_TARGET=gfx902 --with-offload-arch=gfx908:xnack-
    output_has "targets=gfx908:xnack-;"
    PRESENT=gfx906 run -0 configure HCC_AMDGPU_TARGET=gfx900,gfx902
    output_has "targets=gfx900 gfx902;"
    PRESENT="gfx906 gfx1200 gfx906" run -0 configure
    output_has "targets=gfx906;"
}

@test "a list may have spaces, commas, capitals, CRLF and repeats, but no shell syntax" {
    fake_rocm rocm
    export HIPCC=$PWD/rocm/bin/hipcc
    run -0 configure --with-offload-arch=$' GFX90A, gfx906;gfx90a\tgfx1030,\r'
    output_has "targets=gfx90a gfx906 gfx1030;"
    for list in '' ',' '$(touch owned)' 'gfx*'; do
        run -1 configure --with-offload-arch="$list"
        output_has "GPU targets"
    done
    [ ! -e owned ]
}

@test "a toolchain that cannot link rdc is refused" {
    fake_rocm rocm
    REFUSE='*--hip-link*' run -1 configure --with-rocm="$PWD/rocm"
    output_has "cannot link relocatable device code" "error: refused"
}

@test "HIPFLAGS reach the compiler, CFLAGS do not, and a cache saves the checks" {
    fake_rocm rocm
    local options=(--config-cache --with-rocm="$PWD/rocm" HIPFLAGS=-DFOR_HIP CFLAGS=-DFOR_C)
    run -0 configure "${options[@]}"
    grep -q FOR_HIP calls
    run ! grep FOR_C calls
    rm calls
    run -0 configure "${options[@]}"
    run ! grep conftest calls
}

@test "HIP can be optional" {
    OPTIONAL=yes run -0 configure --without-rocm
    output_has "absent: HIP was turned off"
    fake_rocm rocm
    OPTIONAL=yes run -0 configure --with-rocm="$PWD/rocm"
    output_has found
}

@test "nvcc makes the platform nvidia" {
    command -v nvcc >/dev/null || skip "nvcc is not installed"
    run -0 configure HIPCC=nvcc --with-offload-arch=sm_90
    output_has "platform=nvidia; targets=sm_90;"
    run -1 configure --with-hip-platform=nvidia --with-offload-arch=gfx90a
    output_has "cannot build for the target 'gfx90a'"
}

@test "a script that wraps nvcc gets the runtime of the compiler behind it" {
    command -v nvcc >/dev/null || skip "nvcc is not installed"
    script path/nvcc "exec $(command -v nvcc) \"\$@\""
    run -0 configure --with-hip-platform=nvidia
    output_has "compiler=$PWD/path/nvcc;" "links the HIP runtime... yes"
}
