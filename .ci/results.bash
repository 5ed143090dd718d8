# Reads the saved output of `make check` or `hip-samples run`.

# require_samples_ran BUILD LOG TARGET...
# Fails unless every sample of that built tree passed on each target, since a skip fails nothing.
# hip-sim has no images, and gfx803 has no grid-wide launches.
require_samples_ran() {
    local build=$1 log=$2 names name target status=0
    shift 2
    names=$("$build/hip-samples" list | cut -d ' ' -f 1)
    [[ $names && $# -gt 0 ]] || {
        echo "there is no sample or no target to look for" >&2
        return 1
    }
    for name in $names; do
        for target; do
            case $name:$target in texture:* | grid_sync:gfx803) continue ;; esac
            grep -qE "^(PASS: tests/samples/$name.gpu|ok) [0-9]+ - $name on $target [^#]*$" "$log" || {
                echo "$name did not pass on $target" >&2
                status=1
            }
        done
    done
    return $status
}

# count_results LOG
count_results() {
    awk '/^(PASS|FAIL|SKIP):/ { count[$1]++ } END {
        printf "%d passed, %d failed, %d skipped\n", count["PASS:"], count["FAIL:"], count["SKIP:"]
    }' "$1"
}
