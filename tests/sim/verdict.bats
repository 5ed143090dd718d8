# The verdict depends neither on timing nor on how a process was started, and is always explained.
# shellcheck disable=SC2016 # the inner shell expands these
# shellcheck source=tests/sim/common.bash
. "$BATS_TEST_DIRNAME/common.bash"

# Takes a script that hides how $0, the test program, ends.
finds_in_script() {
    run -1 hip-sim --check bash -c "{ $1; } >/dev/null 2>&1; true" "$process"
    output_has "out of bounds" "--check found 1 bug, so the exit status is 1 and not the program's 0"
}

@test "work that is still queued is checked, however the program ends" {
    for ending in '' _exit quick_exit; do
        run -1 hip-sim --check "$process" overrun $ending
        output_has "offset 32 of the device allocation" "store_late"
    done
    run -134 hip-sim "$process" trap
}

@test "an endless kernel does not pass --timeout by outliving its program" {
    for seconds in 1 4 16; do
        run -124 hip-sim --timeout $seconds "$process" endless
        [[ $output == *"no kernel running"* ]] || break
    done
    output_has "await_flag" "polling memory" "the exit status is 124"
}

@test "without --check or --timeout such a kernel is dropped, with a word" {
    run -0 hip-sim "$process" endless
    output_has "unfinished GPU work is dropped"
}

@test "an exit handler may still end a kernel" {
    run -0 hip-sim --check "$process" raise-flag-at-exit endless
    output_lacks hip-sim:
}

@test "a finding counts, and is shown, though a script swallows it" {
    finds_in_script '"$0" overrun'
    run -8 hip-sim --check sh -c '"$0" overrun 2>/dev/null || exit 8' "$process"
    output_has "out of bounds"
}

@test "a report that the user has seen is not repeated" {
    run -1 hip-sim --check sh -c '"$0" overrun; true' "$process"
    [ "$(grep -c 'out of bounds' <<<"$output")" = 1 ]
}

@test "a finding counts from the background, and from a new session" {
    finds_in_script '(sleep 0.3; "$0" overrun) & :'
    finds_in_script 'setsid --fork "$0" overrun'
}

@test "a finding counts from other namespaces" {
    unshare --map-root-user --net --ipc --pid --fork true || skip "namespaces are not allowed here"
    finds_in_script 'unshare --map-root-user --net --ipc --pid --fork "$0" overrun'
}

@test "a finding counts with no descriptor inherited, or none free" {
    finds_in_script 'for n in /proc/self/fd/*; do ((${n##*/} < 3)) || eval "exec ${n##*/}>&-"; done; "$0" overrun'
    finds_in_script '"$0" work use-up-descriptors overrun'
}

@test "a finding counts in an environment that keeps only the preloaded library" {
    finds_in_script 'env -i LD_PRELOAD="$LD_PRELOAD" ASAN_OPTIONS="$ASAN_OPTIONS" "$0" overrun'
    finds_in_script '"$0" clear-environment overrun'
}

@test "a nested hip-sim keeps the outer one's check, and reports to it" {
    finds_in_script 'hip-sim "$0" overrun'
    run -0 hip-sim --check hip-sim "$process" work
    output_lacks hip-sim:
}

@test "a trap that a test expects leaves the status alone" {
    for option in -- --check --timeout=100; do
        run -0 hip-sim $option sh -c '! "$0" trap sync' "$process"
    done
}

@test "the host's use of freed memory is a finding, and so is a second free" {
    for memory in pinned managed device; do
        run -1 hip-sim --check "$process" read-freed-$memory
        output_has "use after free: the host accessed offset 8 of the freed"
    done
    run -1 hip-sim --check "$process" free-twice
    output_has "double free of the device allocation of 400 bytes"
}

@test "--check says when no kernel of the program ran" {
    run -0 hip-sim --check "$process" copy
    output_has "no kernel ran"
    run -0 hip-sim --check "$process" work
    output_lacks hip-sim:
}

@test "--stats has the figures of a kernel that was stopped" {
    run -1 hip-sim --check --stats "$process" overrun
    [[ $output =~ 'kernel store_late'.*'wave instructions: '[0-9]{7} ]]
}

@test "a GPU without code, or an unknown one, is named beside the program's targets" {
    needs_unbuilt_target gfx904
    run ! hip-sim --gpu gfx904 "$process" work
    output_has "process has no code for gfx904, only for" "${target%%:*}"
    run ! hip-sim --gpu gfx999 "$process" work
    output_has "gfx999 is unknown" "${target%%:*}"
}

@test "compressed code is searched for its targets" {
    needs_unbuilt_target gfx904
    # shellcheck disable=SC2086 # a list of flags
    $HIPCC $HIP_TOOL_FLAGS --offload-compress --offload-arch=gfx1030 "$BATS_TEST_DIRNAME/process.hip" \
        -o compressed || skip "this compiler cannot compress"
    hip-sim ./compressed work
    run ! hip-sim --gpu gfx904 ./compressed work
    output_has "no code for gfx904, only for gfx1030"
}

@test "so is the section in which OpenMP keeps its code" {
    printf 'amdgcn-amd-amdhsa--gfx1030\0' >image
    objcopy --add-section .llvm.offloading=image "$packets" offloading
    run -0 hip-sim ./offloading list
    [ "$output" = amdgcn-amd-amdhsa--gfx1030 ]
    run -0 hip-sim --gpu gfx900 ./offloading list
    output_has "no code for gfx900, only for gfx1030"
}

@test "--timeout holds to the moment" {
    run -124 hip-sim --timeout 0.1 sleep 0.9
    output_has "timed out after 0.1 s"
}

@test "SIGTERM ends every process of the run" {
    for option in -- --check; do
        run -143 hip-sim $option sh -c 'setsid sleep 100 & echo $! >child; kill $PPID; wait'
        run ! kill -0 "$(cat child)"
    done
}
