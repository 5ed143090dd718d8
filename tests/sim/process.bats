# Nothing that a program does to its process may change its results, or harm its files.
# shellcheck disable=SC2016 # the inner shell expands these
# shellcheck source=tests/sim/common.bash
. "$BATS_TEST_DIRNAME/common.bash"

@test "a file that takes the place of closed descriptors is left alone" {
    echo precious >data
    hip-sim "$process" look-for-gpu close-others open-data work
    run -1 hip-sim --check "$process" close-stderr open-data overrun sync
    output_has "out of bounds"
    # At exit the runtime may print warnings of its own.
    run -0 hip-sim --stats "$process" close-stderr open-data work _exit
    output_has "kernel store_late"
    # A real driver is lost too when its descriptors are closed, and the runtime fails or hangs.
    run ! hip-sim --timeout 2 "$process" work close-others open-data terabyte
    [ "$(cat data)" = precious ]
}

@test "with stderr closed, a log goes nowhere" {
    hip-sim "$process" log 2>&-
    hip-sim --check "$process" close-stderr log
}

@test "a shell keeps the device when it reuses descriptors" {
    hip-sim bash -c '[ -e /dev/kfd ] && for n in 3 4 230; do eval "exec $n>x; exec $n>&-"; done &&
        [ -e /dev/kfd ] && "$0" work' "$process"
}

@test "a limit on file sizes does not limit GPU memory" {
    (ulimit -f 16384 && hip-sim "$process" terabyte work && hip-sim --check "$process" work)
}

@test "--check has room for 70,000 allocations, and checks the last" {
    run -1 hip-sim --check "$process" many sync
    output_has allocated "offset 4096 of the device allocation of 256 bytes"
}

@test "freed memory is used again, also while a kernel runs" {
    hip-sim --timeout 100 "$process" endless terabyte raise-flag sync
}

@test "the program's own handler still gets its faults" {
    hip-sim --check "$process" work own-fault
    run -5 hip-sim "$process" work exit-on-abort trap sync
}

@test "waves that wait for one another get there" {
    hip-sim --timeout 100 "$process" chain interrupt sync
}

@test "aligned accesses of 8 and 16 bytes never tear between cores" {
    run -0 hip-sim --gpu "$target" "$programs/tearing"
    [[ $output != *SKIP* ]] || skip "the host was too busy for the kernels to meet"
    output_has "ok 8"
}

@test "with XNACK, copies work and kernels reach pageable memory" {
    needs_target gfx90a
    hip-sim --gpu gfx90a:xnack+ --check "$process" work pageable
    HSA_XNACK=1 hip-sim --gpu gfx90a "$process" work pageable
    run -1 hip-sim --gpu gfx90a:xnack+ --check "$process" overrun sync
    run -134 hip-sim --gpu gfx90a "$process" pageable
}

@test "a compute unit holds as many waves as the real one" {
    for pair in gfx803=10 gfx906=10 gfx908=10 gfx90a=8 gfx942=8 gfx1010=20 gfx1030=16 gfx1100=16; do
        hip-sim --gpu "${pair%=*}" grep -qx "max_waves_per_simd ${pair#*=}" \
            /sys/class/kfd/kfd/topology/nodes/1/properties
    done
}

@test "variables that were set for a real GPU are ignored" {
    export HSA_OVERRIDE_GFX_VERSION=8.0.1 ROCR_VISIBLE_DEVICES=3 HIP_VISIBLE_DEVICES=GPU-1234
    run -0 hip-sim "$process" work
    output_has "ignoring "{HSA_OVERRIDE_GFX_VERSION=8.0.1,ROCR_VISIBLE_DEVICES=3,HIP_VISIBLE_DEVICES}
    ROCR_VISIBLE_DEVICES=1 run -0 hip-samples run --sim peer2peer
    output_lacks SKIP
}

@test "a choice among the simulated GPUs is kept" {
    ROCR_VISIBLE_DEVICES=1 run -0 hip-sim --gpu gfx900,gfx1030 "$packets" list
    [ "$output" = amdgcn-amd-amdhsa--gfx1030 ]
}

# shellcheck disable=SC2086 # lists of flags
build_with_sanitizer() {
    [ -z "${SIM_DIR-}" ] || skip "this simulator has a sanitizer of its own"
    echo 'int main(void) { return 0; }' >empty.c
    { $CC -fsanitize="$1" empty.c -o empty && setarch -R ./empty; } || skip "-fsanitize=$1 does not work here"
    $CC -fsanitize="$1" $HIP_CPPFLAGS "$BATS_TEST_DIRNAME/copies.c" $HIP_LIBS -o copies
}

@test "AddressSanitizer starts, whatever ASAN_OPTIONS a script sets" {
    build_with_sanitizer address
    hip-sim --gpu "$target" setarch -R env ASAN_OPTIONS=detect_leaks=0:alloc_dealloc_mismatch=0:new_delete_type_mismatch=0 ./copies
}

@test "ThreadSanitizer blames nothing on the simulator" {
    build_with_sanitizer thread
    # It has complaints of its own about the runtime, which is not built for it.
    TSAN_OPTIONS=exitcode=0 run -0 hip-sim --gpu "$target" setarch -R ./copies
    output_lacks sim/queues/
}

@test "a runtime that has missed a wake-up does not sleep for ever" {
    timeout 60 hip-sim --gpu "$target" "$programs/longest-wait"
}
