# What a report says, so that it leads to the fix.
# shellcheck source=tests/sim/reports/common.bash
. "$BATS_TEST_DIRNAME/common.bash"

@test "a report has the source text, the host's lines and a cure" {
    run -1 hip-sim --check --gpu "$target" "$reports" overrun
    output_has "$(place_of fill)" "| data[first + threadIdx.x] = 1;" "likely cure: test the index"
    [[ $output =~ "launched by the host at "[^$'\n']*"$(place_of launch)" ]]
    [[ $output =~ "allocated by the host at "[^$'\n']*"$(place_of allocation)" ]]
    output_lacks __device_stub__
}

@test "of two launches from one helper, the guilty one is named" {
    run -1 hip-sim --check --gpu "$target" "$reports" second-call
    [[ $output =~ "called from "[^$'\n']*"$(place_of 'second call')" ]]
}

@test "a use after free names the free" {
    run -1 hip-sim --check --gpu "$target" "$reports" use-after-free
    [[ $output =~ "freed by the host at "[^$'\n']*"$(place_of free)" ]]
}

@test "a stray pointer is recognised for what it is" {
    run -134 hip-sim --gpu "$target" "$reports" host-pointer
    output_has "this is host memory" "hipMalloc"
    run -1 hip-sim --check --gpu "$target" "$reports" null-pointer
    output_has "the pointer is null"
    output_lacks "host memory"
    run -1 hip-sim --check --gpu "$target" "$reports" signed-wrap
    output_has "2^32 elements of 4 bytes below a valid address" "size_t"
    run -1 hip-sim --check --gpu "$target" "$reports" unsigned-wrap
    output_has "2^32 elements of 4 bytes above" "fallen below 0"
}

@test "the user's own line is shown under a header's and a library's, and a long name is cut" {
    build_library
    run -1 hip-sim --check --keep-going --gpu "$target" "$reports" atomic library long-name
    output_has "| atomicAdd(&counts[index], 1);" "through middle_launch of libmiddle.so.1"
    [[ $output =~ "launched by the host at "[^$'\n']*"$(place_of library)" ]]
    output_has "in kernel void outer::wordy<nested<9>" "... on $target" "kernel=outer::wordy"$'\n'
}

@test "a kernel keeps its name and lines after the program has dropped its image" {
    objcopy -O binary --only-section=.hip_fatbin "$reports" image
    run -1 hip-sim --check --gpu "$target" "$reports" freed-image <image
    output_has "in kernel fill on" "$(place_of fill)"
}
