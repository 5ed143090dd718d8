# shellcheck source=tests/sim/common.bash
. "$BATS_TEST_DIRNAME/common.bash"

@test "each planted race is found, and none in its twin, in every build" {
    for built in $(simulated_targets); do
        for program in races races-O0; do
            is_miscompiled "$programs/$program" && continue
            run -0 hip-sim --check --timeout 100 --gpu "$built" "$programs/$program" fixed
            output_has "case lock<int>"
            run -1 hip-sim --check --keep-going --timeout 100 --gpu "$built" "$programs/$program" bug
            output_has "case shared_agreeing_writers"
            each_case_reports race
        done
    done
}

@test "a report has both sides, and the cure that fits" {
    run -1 hip-sim --check --keep-going --gpu "$target" "$programs/races" bug
    local all=$output
    section() {
        output=$(awk -v name="case $1" '/^case / { inside = $0 == name && !seen[$0]++ } inside' <<<"$all")
    }
    section 'all_read_one_writes<int, BLOCKS - 1>'
    output_has "which another block" "block (3,0,0), thread (0,0,0)"
    section 'neighbour_wave<T, 1>'
    output_has "another wave of the block" "thread (64,0,0)" "thread (0,0,0)" __syncthreads
    section 'message<int, NO_ACQUIRE, 0>'
    output_has "__threadfence() after the wait"
    section 'shared_rewrite<T, 0>'
    output_has "which wave 0 wrote" "thread (64,0,0)" "thread (0,0,0)"
}
