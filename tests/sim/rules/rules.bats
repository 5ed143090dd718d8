# shellcheck source=tests/sim/common.bash
. "$BATS_TEST_DIRNAME/../common.bash"

# ROCm 5 has no fine-grained device memory on PCIe without this.
export HSA_FORCE_FINE_GRAIN_PCIE=1

# Calls a function with each program, and `target` set to each built target.
for_each_build() {
    local program
    for target in $(simulated_targets); do
        for program in "$programs"/rules/{optimised,unoptimised}; do
            is_miscompiled "$program" && continue
            "$1" "$program"
        done
    done
}

# Fails unless the output names each line that is marked as a bug of this topic.
# shellcheck disable=SC2154 # bats sets output
names_each_bug() {
    local lines line
    lines=$(grep -n "/\* bug: $1 \*/" "$top_srcdir/tests/sim/rules/$1.h" | cut -d : -f 1)
    [ -n "$lines" ]
    for line in $lines; do
        output_has "$1.h:$line"$'\n'
    done
}

# Takes the start of a report, and how many there must be.
reports() {
    [ "$(grep -c "^hip-sim: $1" <<<"$output")" = "$2" ] || output_has "$2 reports of $1"
}

is_clean() {
    run -0 hip-sim --check --gpu "$target" "$1" fixed calls heap pool waits barriers atomics
    output_has {calls,heap,pool,waits,barriers,atomics}": done"
    output_lacks "hip-sim:"
}

@test "the mended twins, early returns and inlined barriers raise no alarm" {
    for_each_build is_clean
}

finds_bugs_in_kernels() {
    run -1 hip-sim --check --keep-going --gpu "$target" "$1" bug waits barriers atomics
    output_has "atomics: done"

    names_each_bug waits
    reports "missing wait" 12
    output_has "v15 is read" "v12 is overwritten" "s21 is read" "instruction: ds_"

    names_each_bug barriers
    reports "skipped barrier" 7
    reports "mismatched barriers" 1
    output_has "uses shared memory" "uses global memory" "waits at a later one" "thread (250,0,0)"

    case ${target%%:*} in
    gfx908 | gfx90a | gfx1010 | gfx1030 | gfx110[012])
        output_has "in fine-grained host memory" "in fine-grained device memory" \
            "update_integer<int>" "update_integer<long>"
        reports "dropped atomic" 4
        ;;
    gfx8* | gfx94* | gfx12*) reports "dropped atomic" 0 ;;
    esac
}

@test "each missing wait, skipped barrier and dropped atomic is reported" {
    for_each_build finds_bugs_in_kernels
}

finds_bugs_in_heap() {
    run -1 hip-sim --check --keep-going --gpu "$target" "$1" bug heap
    names_each_bug heap
    output_has "write of 1 bytes at offset 5 of 5 bytes" "at offset -4 of 20 bytes" \
        "use after free in the device heap" "double free of 0x"
    # gfx8 stores the two halves of a double apart, in either order.
    output_has "at offset 40 of 40 bytes" 2>/dev/null || output_has "at offset 44 of 40 bytes"
}

@test "each overrun and bad free in the device heap is reported" {
    grep -q __ockl_dm_alloc "$programs/rules/optimised" ||
        skip "the compiler inlined malloc, which hides the heap's blocks from hip-sim"
    for_each_build finds_bugs_in_heap
}

finds_bugs_in_calls() {
    run -1 hip-sim --check --keep-going --gpu "$target" "$1" bug calls
    output_has "calls: done"
    reports "refused launch" 2
    output_has "block (2048,1,1)" "block (257,1,1)"
    reports "double free" 1
    reports "bad free" 2
    reports "copy out of bounds" 4
    output_has "hipMemcpyAsync reads 100 bytes at offset 1 of 100 bytes from hipMalloc"
    reports "refused copy" 1
    names_each_bug calls
}

@test "each wrong call to HIP whose error is ignored is reported, with its line" {
    [ "$(uname -m)" = x86_64 ] || skip "only on x86-64 can hip-sim tell that a result is ignored"
    finds_bugs_in_calls "$programs/rules/optimised"
    finds_bugs_in_calls "$programs/rules/unoptimised"
}

@test "a double free that ends the program is explained" {
    run -1 hip-sim --check "$programs/rules/optimised" bug give-up
    output_has "hipErrorInvalidValue" "double free: hipFree of 100 bytes from hipMalloc"
}

@test "leaks are reported only on request" {
    run -0 hip-sim --check "$programs/rules/optimised" bug leaks
    run -0 hip-sim --check=leaks "$programs/rules/optimised" fixed leaks
    run -1 hip-sim --check=leaks --keep-going "$programs/rules/optimised" bug leaks
    reports leak 2
    output_has "100 bytes from hipMalloc" "200 bytes from hipHostMalloc" "calls.h:"
}

@test "an overrun of a block that a pool has given out before" {
    run -1 hip-sim --check "$programs/rules/optimised" bug pool
    output_has "offset 255 of the device allocation of 255 bytes"
}
