# shellcheck source=tests/sim/common.bash
. "$BATS_TEST_DIRNAME/common.bash"

# Without it there is no fine-grained device memory.
export HSA_FORCE_FINE_GRAIN_PCIE=1

# Takes a program, its last case, and how its findings begin.
tells_twins_apart() {
    run -0 hip-sim --check --timeout 100 --count 2 --gpu "$built" "$programs/$1" fixed
    output_has "case $2"
    # A known fault, listed in docs/hip-sim-checks.md: about one run in 100 misses this one case.
    for _ in 1 2 3; do
        run -1 hip-sim --check --keep-going --timeout 100 --count 2 --gpu "$built" "$programs/$1" bug
        [[ $(each_case_reports "$3") == "not reported: case source_of_copy_refilled" ]] || break
    done
    output_has "case $2"
    each_case_reports "$3"
}

line_in_host() {
    echo "host.hip:$(grep -n "/\* bug: $1 \*/" "$top_srcdir/tests/sim/host.hip" | cut -d : -f 1)"
}

@test "each wrong access by the host is found, and none in its twin, on every target at -O0 and -O3" {
    for built in $(simulated_targets); do
        for program in host host-O0; do
            # There a store comes just after a wait, and so looks like a signal to the host.
            [[ $program:$built != host-O0:gfx8* ]] || continue
            tells_twins_apart "$program" kernel_waits_for_host "(race with the host|host access)"
        done
    done
}

@test "each race between streams, copies and GPUs is found, and none in its twin" {
    built=$target
    [[ $built != gfx8* ]] || skip "on gfx8 all copies share one compute queue, which orders them"
    tells_twins_apart streams peer race
}

@test "a report has the host's line, and the kernel or copy that it races with" {
    run -1 hip-sim --check --keep-going --gpu "$target" "$programs/host" bug
    output_has "device memory: read at offset 252" "device allocation of 19200 bytes" \
        "$(line_in_host 'device read')" "device memory: write at offset 41943" \
        "race with the host: read at offset 4799" "$(line_in_host 'early read')" \
        "fill<char, 1>" "without a wait for the kernel that reads it"
    # On gfx8 a copy is a kernel of the runtime's, which has no line.
    [[ $target == gfx8* ]] || output_has "$(line_in_host copy)"
}

@test "without these checks, the host may do as it does with a large BAR" {
    hip-sim --check=bounds --gpu "$target" "$programs/host" bug
}
