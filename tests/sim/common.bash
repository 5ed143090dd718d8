# shellcheck source=tests/common.bash
. "${top_srcdir:?}/tests/common.bash"

# SIM_DIR names a folder with another build of the simulator.
simulator=${SIM_DIR:-${top_builddir:?}}
PATH=$simulator:$PATH
programs=$top_builddir/tests/sim
# shellcheck disable=SC2034 # for the files that load this one
bugs=$programs/bugs packets=$programs/packets process=$programs/process

setup() {
    needs_simulator
    cd "$BATS_TEST_TMPDIR" || return
    ulimit -c 0
}

# Prints each built target that hip-sim runs.
simulated_targets() {
    local built supported
    supported=$(hip-sim --list-gpus)
    for built in $HIP_OFFLOAD_ARCH; do
        if grep -qx "${built%%:*}" <<<"$supported"; then
            echo "$built"
        fi
    done
}

# At -O0, clang 17 garbles pointers after a branch that divides a wave.
is_miscompiled() {
    [[ $1 == *-O0 || $1 == */unoptimised ]] && grep -q 'clang version 17\.' "$1"
}

# Prints where in bugs.hip the bug of this name is.
line_of() {
    echo "bugs.hip:$(grep -n "/\* bug: $1 \*/" "$top_srcdir/tests/sim/bugs.hip" | cut -d : -f 1)"
}

# Fails unless, in the last output, a finding that begins so follows each line "case NAME".
# shellcheck disable=SC2154 # bats sets output
each_case_reports() {
    awk -v finding="^hip-sim: $1" '
        function finish_case() { if (name) { print "not reported: " name; failed = 1 } }
        /^case / { finish_case(); name = $0 }
        $0 ~ finding { name = "" }
        END { finish_case(); exit failed }' <<<"$output"
}
