# shellcheck source=tests/sim/common.bash
. "$BATS_TEST_DIRNAME/common.bash"

# Takes a case, and what must have been printed while it ran.
case_says() {
    local output
    output=$(awk -v name="$1" '$1 == "case" || $1 == "done" { on = $2 == name } on' <<<"$all")
    output_has "case $1" "${@:2}"
}

line_in_cases() {
    local line
    line=$(grep -n "/\* bug: $1 \*/" "$top_srcdir/tests/sim/undefined.hip")
    echo "undefined.hip:${line%%:*}"
}

# Calls a function with each built target that runs, and each build of the cases.
for_each_build() {
    local built program
    for built in $(simulated_targets); do
        for program in undefined undefined-O0; do
            is_miscompiled "$programs/$program" && continue
            echo "$program on $built"
            "$1" hip-sim --check --keep-going --timeout 100 --count 2 --gpu "$built" \
                "$programs/$program"
        done
    done
}

finds_each() {
    local all name fetched="is stored, and then copied to the host"
    run -1 "$@" bug
    all=$output
    for name in 1 2 4 8 half wide wide-sum times-zero comparison reduction atomic; do
        case_says "shared-$name" "$fetched" "of shared memory, which nothing has written"
    done
    case_says shared-4 "thread (56,0,0)" "$(line_in_cases mirrored)" \
        "$(line_in_cases result)"
    case_says variable "$fetched" "of shared memory"
    case_says pinned "is stored in the host's memory"
    case_says address "decides an address" "thread (56,0,0)" "$(line_in_cases index)" \
        "$(line_in_cases mirrored)"
    for name in equal unequal loop; do
        case_says "branch-$name" "decides a branch"
    done
    for name in 1 8; do
        case_says "private-$name" "$fetched" "of private memory" "thread (71,0,0)"
    done
    case_says shuffle "a shuffle of an inactive lane" "thread (70,0,0)" "$(line_in_cases shuffle)"
    case_says global-1 "$fetched" "offset 71 of the device allocation of 128 bytes"
    case_says global-8 "$fetched" "offset 568 of the device allocation of 1024 bytes"
    for name in copied peer atomic; do
        case_says "global-$name" "$fetched" "offset 284 of the device allocation of 512 bytes"
    done
    case_says global-uniform "decides an address" "offset 284 of the device allocation"
}

finds_none() {
    run -0 "$@" fixed
    output_has "case padding-inside" "done"
    output_lacks "hip-sim:"
}

@test "each use of an undefined value is reported, with where the value came from" {
    for_each_build finds_each
}

@test "the twins, padding and values that are dropped raise no alarm" {
    for_each_build finds_none
}

@test "the check of undefined values can be left out" {
    run -0 hip-sim --check=bounds --count 2 --gpu "$target" "$programs/undefined" bug
    output_has "done"
}
