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

@test "-Ofast in CFLAGS leaves arithmetic exact" {
    needs_simulator
    cd "$BATS_TEST_TMPDIR"
    run -0 env -u MAKEFLAGS "$MAKE" -C "$top_builddir" -n -W config.h -W sim/libcore.a V=1 \
        CFLAGS='-Ofast -ffinite-math-only -freciprocal-math' sim/hip-sim-preload.so
    local flags
    flags=$(grep -e '-shared' <<<"$output" | tr ' ' '\n' | grep -E '^-(O|f)')
    echo 'float third(float x) { return x / 3; }
        int main(void) { volatile float tiny = 1e-40f, five = 5, zero = 0;
            return !(tiny * 2 > 0 && third(five) == five / (zero + 3) && __builtin_isnan(zero / zero)); }' >exact.c
    # shellcheck disable=SC2086 # a list of flags
    $CC $flags exact.c -o exact && ./exact
}
