#!/usr/bin/env bats
# hip-samples list and run.
# shellcheck disable=SC2016,SC2154 # scripts expand their own variables; helpers set ours

load ../common
load fakes

@test "list names each built sample first on its line" {
    run -0 hip-samples list
    [ "${#lines[@]}" -ge 12 ]
    for line in "${lines[@]}"; do
        [ -x "$top_builddir/bin/${line%% *}" ]
    done
}

@test "a typo in a command or a sample suggests the nearest" {
    run -2 hip-samples docter
    output_has "did you mean 'doctor'"
    run -2 hip-samples run matrixtranpose
    output_has "did you mean 'MatrixTranspose'"
    run -2 hip-samples run ../hip-samples
    output_has "there is no sample"
}

@test "wrong usage gives status 2" {
    run -2 hip-samples
    run -2 hip-samples list extra
    run -2 hip-samples run --device=-1
    run -2 hip-samples run --timeout=0
    run -2 hip-samples run ''
    run -2 hip-samples run --sim gfx90a
    output_has "--sim=gfx90a"
}

@test "with no GPU, run exits 77 and names --sim" {
    run -77 without_gpu hip-samples run
    [[ $output == "1..0 # SKIP no usable GPU: "*--sim* ]]
    [ "${#lines[@]}" -eq 1 ]
}

@test "a failed write is a failure" {
    run -1 sh -c 'hip-samples list >/dev/full'
    output_has "cannot write"
    run -1 without_gpu sh -c 'hip-samples run >/dev/full'
}

@test "names may come with commas, capitals, CRLF and repeats" {
    setup_fakes
    run -0 faked run shfl stream
    local clean=$output
    run -0 faked run $'SHFL, Stream\r\n' shfl
    [ "$output" = "$clean" ]
}

@test "every GPU is tested, or the one given" {
    setup_fakes
    FAKE_GPUS="$built $built" run -0 faked run shfl
    output_has "ok 1 - shfl on ${built%%:*} (device 0)" "ok 2 - shfl on ${built%%:*} (device 1)"
    FAKE_GPUS="$built $built" run -0 faked run shfl --device 1
    output_has "--device=1" "1..1"
    output_lacks "device 0"
    run -2 faked run shfl --device 1
    output_has "there is no device 1"
}

@test "a GPU with no code is skipped with the cure, and hidden from the others' samples" {
    setup_fakes
    FAKE_GPUS="gfx700" run -77 faked run
    output_has "# SKIP there is no code for GPU 0" "--with-offload-arch=gfx700"
    FAKE_GPUS="gfx700 $built" run -0 faked run shfl
    output_has "ok 2 - shfl" "--device=0 1"
    HIP_VISIBLE_DEVICES=5,3 FAKE_GPUS="gfx700 $built" run -0 faked run shfl
    output_has "--device=0 3"
}

@test "a GPU is tested if the runtime finds it compatible code" {
    setup_fakes
    OTHER_CODE_STATUS=0 FAKE_GPUS="gfx700" run -0 faked run shfl
    output_has "ok 1 - shfl on gfx700 (device 0)" "1 passed"
}

@test "run goes on after a crash and a time-out" {
    setup_fakes
    fake_sample shfl 'echo "ok 1"; echo 1..1; echo Memory fault >&2; kill -SEGV $$'
    fake_sample stream 'exec sleep 60'
    run -1 faked run --timeout 1 shfl stream hello_world
    output_has "not ok 1 - shfl" "signal 11 (Segmentation fault): Memory fault" \
        "not ok 2 - stream" "timed out after 1 s" "ok 3 - hello_world" "1..3"
}

@test "only status 77 is a skip, and only complete TAP is a pass" {
    setup_fakes
    fake_sample shfl 'echo "1..0 # SKIP no widget"; exit 77'
    run -77 faked run shfl
    output_has "ok 1 - shfl on ${built%%:*} (device 0) # SKIP no widget"

    for script in 'echo "1..0 # SKIP lie"' 'echo "1..0 # SKIP lie"; exit 78' 'true' 'echo "ok 1"' \
        'echo "ok 1"; echo 1..2' 'echo "not ok 1"; echo 1..1' 'echo "not ok 1"; exit 77' \
        'echo "ok 1 # SKIP part"; echo 1..1' 'echo "1..0 # SKIP no usable GPU"; exit 77' \
        'exec yes'; do
        fake_sample shfl "$script"
        run -1 sh -c 'LD_PRELOAD=$0 "$1" run shfl >"$2"' \
            "$fakes/runtime.so" "$fakes/hip-samples" "$fakes/tap"
        [[ $(head -n 1 "$fakes/tap") == "not ok 1 - shfl"* ]]
    done
}

@test "what a sample prints stays text, and prove accepts the stream" {
    command -v prove >/dev/null || skip "prove is not installed"
    setup_fakes
    fake_sample 'a # SKIP b' 'printf "ok 1\nBail out!\rBail out!\n\0\n1..1"'
    faked run --program "$fakes/bin/a # SKIP b" shfl >"$fakes/tap"
    run -0 prove --verbose --exec cat "$fakes/tap"
    output_has 'ok 1 - a \# SKIP b' "Tests=2" "Result: PASS"
}

@test "a crash of the runtime is a failure, not a skip" {
    setup_fakes
    FAKE_GPUS=crash run -1 faked run
    output_has "not ok 1 - the HIP runtime starts" "signal 11"
}

@test "a signal leaves no child behind, even one that ignores it" {
    setup_fakes
    fake_sample shfl 'trap "" INT TERM; sleep 60 & echo $$ $! >"$0.tmp"; mv "$0.tmp" "$0.pids"; wait'
    LD_PRELOAD=$fakes/runtime.so "$fakes/hip-samples" run shfl 3>&- &
    local runner=$! status=0
    timeout 30 sh -c 'until [ -e "$0" ]; do sleep 0.05; done' "$fakes/bin/shfl.pids"
    kill -INT $runner
    wait $runner || status=$?
    [ $status -eq 130 ]
    read -ra children <"$fakes/bin/shfl.pids"
    sleep 0.1
    for child in "${children[@]}"; do
        run ! is_alive "$child"
    done
}

@test "a terminal gets progress and a summary, not TAP" {
    setup_fakes
    script -qec true /dev/null || skip "script cannot open a terminal"
    fake_sample stream 'echo "not ok 1 - sums"; echo "# first wrong index 3"; exit 1'
    export -f faked
    export fakes
    SHELL=$BASH TERM=xterm NO_COLOR=1 run -1 script -qec "faked run shfl stream" /dev/null
    output_has "[1/2] shfl" "PASS  shfl" "FAIL  stream" "sums: first wrong index 3" \
        "1 passed, 1 failed, 0 skipped"
    output_lacks "1..2"
}

@test "--sim starts the simulator, and says so" {
    needs_simulator
    run -0 hip-samples run --sim="${target^^}" static_host_library
    output_has "ok 1 - static_host_library on $target (simulated)" \
        "ok 2 - static_host_library-cc on" "says nothing about your hardware"
    run -2 hip-samples run --sim=gfx1
    output_has "not built for 'gfx1'"
}

@test "under hip-sim, run uses that GPU and labels it" {
    needs_simulator
    run -0 hip-sim --gpu "$target" hip-samples run shfl
    output_has "ok 1 - shfl on ${target%%:*} (simulated, device 0)"
}

@test "under hip-sim, a GPU with no code gets the doctor's message, not an abort" {
    needs_simulator
    needs_unbuilt_target gfx904
    run -0 hip-sim --gpu "gfx904,$target" hip-samples run shfl
    output_has "# SKIP there is no code for GPU 0 (gfx904" "ok 2 - shfl"
}
