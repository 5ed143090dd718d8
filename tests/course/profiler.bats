#!/usr/bin/env bats
# The one sample that writes a file.

load ../common

setup() {
    needs_simulator
    profiler=(hip-sim --gpu "${target:?}" "${top_builddir:?}/bin/profiler" --size 1000)
    mkdir "$BATS_TEST_TMPDIR/empty"
    cd "$BATS_TEST_TMPDIR/empty" || return
}

@test "profiler writes nothing unasked" {
    run -0 "${profiler[@]}"
    [ -z "$(ls -A)" ]
}

@test "profiler writes JSON with a bar for each step" {
    run -0 "${profiler[@]}" --output 'a trace.json'
    run -0 json_pp <'a trace.json'
    output_has '"traceEvents"'
    [ "$(grep -c '"ph" : "X"' <<<"$output")" = 18 ]
}

@test "profiler replaces no file, and follows no dangling link" {
    echo precious >taken
    run -2 "${profiler[@]}" --output taken
    output_has "would replace 'taken'"
    [ "$(cat taken)" = precious ]

    ln -s elsewhere link
    run -1 "${profiler[@]}" --output link
    [ ! -e elsewhere ]
}

@test "profiler fails if it cannot write the trace" {
    run -1 "${profiler[@]}" --output missing/trace.json
    output_has "cannot write 'missing/trace.json'" '# FAILED'
}
