#!/usr/bin/env bats
# What all samples have in common. Their results are tested one by one, as tests/samples/*.gpu.
# shellcheck disable=SC2016,SC2154 # sh expands its own variables; common.bash sets ours

load common

setup() {
    bin=$top_builddir/bin
    mapfile -t samples < <(hip-samples list | cut -d ' ' -f 1)
}

@test "with no GPU, every sample says why and exits 77" {
    for name in "${samples[@]}"; do
        run -77 without_gpu "$bin/$name"
        [[ $output == "1..0 # SKIP no usable GPU: "* ]]
    done
}

@test "every sample has --help and --device, and needs no shared library of ours" {
    for name in "${samples[@]}"; do
        run -0 "$bin/$name" --help
        output_has "--device"
        run -0 readelf --wide --dynamic --segments "$bin/$name"
        output_lacks libhip-samples
        output_lacks " RWE "
    done
}

@test "a bad --size or --device is refused before the GPU is touched" {
    for size in '' x 4x -1 4x-1 1,024 4x4x4 1e3 250001x1 20000 99999999999999999999999; do
        run -2 "$bin/shfl" --size "$size"
        output_has "--size"
    done
    run -2 "$bin/static_host_library" --size 4x4
    run -2 "$bin/hello_world" --size 4
    run -2 "$bin/shfl" --device one
    run -2 "$bin/shfl" 64
}

@test "a sample names its device, tries the size given, and ends with its verdict" {
    needs_simulator
    # Debian's ROCm 7.2 adds a warning of its own to standard error at exit.
    run -0 --separate-stderr \
        hip-sim --gpu "$target" --count 2 "$bin/sharedMemory" --device 1 --size $' 3 X 5\r'
    [[ ${lines[0]} == "# device 1: "*simulated*"${target%%:*}"* ]]
    [ "${lines[*]:1}" = "ok 1 - transposes 3x5 1..1 # PASSED!" ]
    run -2 hip-sim --gpu "$target" "$bin/shfl" --device 1
    output_has "there is no device 1"
}

@test "a sample with no code for the GPU says so and exits 77" {
    needs_simulator
    needs_unbuilt_target gfx904
    for name in shfl static_host_library static_device_library; do
        run -77 hip-sim --gpu gfx904 "$bin/$name"
        output_has "1..0 # SKIP no usable GPU" "no code"
    done
}

@test "lost output is a failure" {
    run -1 without_gpu sh -c '"$0" >/dev/full' "$bin/shfl"
    output_has "cannot write"
}

@test "errors are counted, the first is shown, and 256 of them do not pass" {
    run -1 "$top_builddir/tests/failing-sample"
    output_has "not ok 1 - ints" "# first wrong index 3: expected 3, got -3" \
        "not ok 2 - floats \# TODO" "# first wrong index 1: expected 2, got nan"
    [ "${lines[-1]}" = "# FAILED: 256 errors" ]
}
