# Overruns from one array into the next.
# shellcheck source=tests/sim/reports/common.bash
. "$BATS_TEST_DIRNAME/common.bash"

# Runs a command for each built target that hip-sim runs, and each level of optimisation.
for_each_build() {
    for built in $(simulated_targets); do
        "$1" --gpu "$built" "$programs/reports/arrays"
        "$1" --gpu "$built" "$programs/reports/arrays-O0"
    done
}

is_clean() {
    run -0 hip-sim --check "$@" mended
    output_has "done"
    output_lacks "hip-sim:"
}

finds_all() {
    run -1 hip-sim --check=bounds --keep-going "$@" bug
    output_has "write of second[64], outside the __device__ array of 256 bytes" \
        "$(place_of device arrays.hip)" "read of second[-1]" \
        "write of 2 bytes at offset 14 of the __device__ variable points of 12 bytes" \
        "write of tile[4][0], outside the __shared__ array of 64 bytes" \
        "write of tile[4][0], outside the __shared__ array of 512 bytes" \
        "that is rest[0]" "$(place_of shared arrays.hip)" "of left[64]" "that is left[0] or right[0]"
    for bytes in 128 512; do
        [[ $output =~ "write of "(low|high)"[64], outside the local array of $bytes bytes" ]]
        [[ $output =~ "read of "(own|spare)"[64], outside the local array of $bytes bytes" ]]
    done
    [[ $output =~ "that is "(low|high)"[0]" ]]
    [[ $output =~ "called at "[^$'\n']*"$(place_of call arrays.hip)" ]]
}

@test "code that stays inside its arrays raises no alarm, whatever it looks like" {
    for_each_build is_clean
}

@test "overruns of __device__, __shared__ and local arrays are named by their element" {
    for_each_build finds_all
}
