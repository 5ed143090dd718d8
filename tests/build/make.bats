#!/usr/bin/env bats
# What make rebuilds. -W pretends that a file changed, and -n runs nothing.
# shellcheck disable=SC2154 # common.bash sets top_builddir

load ../common

after_changing() {
    local file
    file=$(sed -n 's/^srcdir = //p' "$top_builddir/Makefile")/$1
    run -0 env -u MAKEFLAGS "$MAKE" -C "$top_builddir" -n -W "${file#./}" "$2"
}

@test "a header rebuilds the .hip files that include it, and no others" {
    after_changing support/launch.h shfl
    output_has "-o samples/shfl/kernel.o"
    output_lacks "-o samples/shfl/main.o"
    after_changing support/launch.h hello_world
    output_lacks "-o samples/hello_world/kernel.o"
}

@test "editing main.c compiles nothing else" {
    after_changing samples/shfl/main.c shfl
    output_has "-o samples/shfl/main.o" "-o bin/shfl"
    output_lacks ".hip "
}

@test "the host archive is made by the HIP compiler from Libtool's objects" {
    [ "$hip_platform" = amd ] || skip "nvcc has no --emit-static-lib"
    after_changing lib/include/hip-samples/hip-samples.h lib/libhip-samples.a
    output_has "--emit-static-lib -o lib/libhip-samples.a"
}
