# shellcheck source=tests/sim/common.bash
. "$BATS_TEST_DIRNAME/common.bash"

# Takes a case of bugs.hip, and what the report must say.
finds() {
    run -1 hip-sim --check --gpu "$target" "$bugs" "$1"
    output_lacks "done"
    shift
    output_has "$@"
}

@test "the twins without a bug raise no alarm, on any built target" {
    for built in $(simulated_targets); do
        run -0 hip-sim --check --timeout 100 --gpu "$built" "$bugs" clean
        output_has "shared-overrun: done" "devices: done"
        output_lacks "hip-sim:"
    done
}

@test "one byte too many is reported with kernel, block, thread, allocation and line" {
    finds overrun "out of bounds: write of 1 bytes at 0x" "fill<char>" "block (1,0,0)" \
        "thread (37,0,0)" "offset 101 of the device allocation of 101 bytes" "$(line_of fill)"
}

@test "a write before an allocation" {
    finds underrun "offset -4 of the device allocation of 404 bytes" "thread (0,0,0)"
}

@test "a write whose last byte is outside" {
    finds straddle "offset 508 of the device allocation of 511 bytes" "thread (127,0,0)"
}

@test "an overrun of pinned or managed memory" {
    finds managed-overrun "offset 404 of the host allocation of 404 bytes"
    finds pinned-overrun "offset 404 of the host allocation of 404 bytes"
}

@test "an overrun by a scalar load" {
    finds uniform-overrun "read of 4 bytes" "offset 404" "s_load_" "$(line_of read_one)"
}

@test "a use after free, though the size has been allocated again" {
    finds use-after-free "use after free" "freed device allocation of 404 bytes"
}

@test "an overrun of private memory" {
    finds local-overrun "private memory" "use_local"
}

@test "a read that races with another wave's write" {
    finds read-after-write "race: read of 4 bytes" "which wave 0 wrote" "$(line_of read)"
}

@test "a write that races with another wave's read" {
    finds write-after-read "race: write of 4 bytes" "read with no barrier" "$(line_of rewrite)"
}

@test "two waves that write different values" {
    finds write-after-write "race: write of 4 bytes at offset 512" "$(line_of flag)"
}

@test "an atomic that races with a plain write, named through its inlining" {
    finds atomic-after-write "race: atomic" "inlined at" "$(line_of atomic)"
}

@test "a read of shared memory that nothing wrote" {
    finds unwritten "offset 280" "nothing has written" "thread (70,0,0)"
}

@test "an overrun of shared memory" {
    finds shared-overrun "out of bounds: write of 1 bytes at offset 648 of 648" "$(line_of bytes)"
}

@test "a finding fails the run even if a script hides it" {
    run -1 hip-sim --check sh -c "'$bugs' overrun; true"
    output_has "out of bounds"
}

@test "without --check a host pointer still faults, and aborts as on a GPU" {
    run -134 hip-sim "$bugs" host-pointer
    output_has "memory access fault" "in no allocation" "fill<int>"
}

@test "a trap aborts, after what the kernel printed" {
    run -134 hip-sim "$bugs" trap
    output_has "about to trap" "the kernel trapped" "insist(bool)"
}

@test "an unknown instruction stops the program with its text" {
    run -125 hip-sim "$bugs" unknown-instruction
    output_has "unknown instruction" "s_sethalt 1"
}

@test "--timeout says where each wave stands" {
    # A busy machine may take longer than the limit just to reach the kernel.
    for seconds in 1 4 16; do
        run -124 hip-sim --timeout $seconds "$bugs" hang
        [[ $output != *"polling memory"* ]] || break
    done
    output_has "timed out while a kernel was running" "spin(" "at a barrier" "polling memory" \
        "$(line_of spin)"
}

@test "--stats shows the cost of a stride, on stderr" {
    run -0 --separate-stderr hip-sim --stats --gpu "$target" "$bugs" strides
    [ "$output" = "strides: done" ]
    # shellcheck disable=SC2154 # bats sets stderr
    output=$(tr -s ' \n' ' ' <<<"$stderr")
    [[ $output =~ 'strided<1>'.*'launches: 1 '.*(64.0\ of\ 64|128.0\ of\ 128).*'conflicts: 0,'.*'strided<32>' ]]
    # Two launches, two accesses, two passes of 32 lanes, 31 turns too many.
    [[ $output =~ 'strided<32>'.*'launches: 2 wave instructions: '[1-9].*' 4.0 of '.*'conflicts: 248,' ]]
    output_lacks rocclr
}
