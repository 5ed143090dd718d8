#!/usr/bin/env bats
# hip-samples bench, as far as it can be tested without timing anything.

load ../common

# Takes the expected status, as `run` does, and then the arguments.
simulated_bench() {
    local target
    needs_simulator
    run "$1" hip-sim --gpu "${target%%:*}" hip-samples bench "${@:2}"
}

@test "a simulated GPU is not timed" {
    simulated_bench -77
    output_has "this GPU is simulated"
    output_lacks GB/s
}

@test "shapes are checked on a simulated GPU, however the lists are typed" {
    simulated_bench -0 $'3X500x401, 7x9\r' -e '1 16' --element-size=1
    [ "$(grep -c 'right, not timed' <<<"$output")" = 4 ]
    output_has 3x500x401 1x7x9 "results are only checked"
    output_lacks GB/s
}

@test "JSON from a simulated GPU says so, and holds no times" {
    run hip-samples bench --json --help
    [[ $output != *libjansson-dev* ]] || skip "Jansson was not found"
    simulated_bench -0 --json -e2 5x6
    output_has '"simulated": true' '"cols": 6' '"wrong_elements": 0' '"seconds": null'
}

@test "with no GPU it says so and exits 77" {
    run -77 without_gpu hip-samples bench 8x8
    output_has "no usable GPU"
}

@test "bad shapes are refused, by name" {
    local shape
    for shape in 100 1x2x3x4 8x x8 8y8 0x5 99999999999999999999999x2 1000000x1000000; do
        run -2 hip-samples bench "$shape"
        output_has "$shape"
    done
}

@test "bad options are refused" {
    run -2 hip-samples bench -e 3
    output_has "1, 2, 4, 8 or 16"
    run -2 hip-samples bench --suite=standard,nonsense
    output_has "no suite 'nonsense'"
    run -2 hip-samples bench --suite=,
    output_has "empty list"
}
