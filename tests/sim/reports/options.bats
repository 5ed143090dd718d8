# The options that fit --check to a test suite.
# shellcheck disable=SC2016 # for Perl to expand
# shellcheck source=tests/sim/reports/common.bash
. "$BATS_TEST_DIRNAME/common.bash"

# Prints a Perl expression about $_, the one run in out.sarif.
in_report() {
    perl -MJSON::PP -0777 -ne "\$_ = decode_json(\$_); \$_->{version} eq '2.1.0' or die;
        \$_ = \$_->{runs}[0]; print join ' ', $1" out.sarif
}

@test "--check=LIST picks and drops checks, and an inner run keeps the outer one's" {
    run -1 hip-sim '--check=API, Bounds' "$reports" overrun
    output_has "out of bounds"
    run -0 hip-sim --check=no-bounds "$reports" overrun
    run -1 hip-sim --check=bounds hip-sim --check=api "$reports" overrun
    output_has "out of bounds"
}

@test "a list with an unknown check, or none, is refused" {
    run -2 hip-sim --check=bounds,rases true
    output_has "'rases'"
    run -2 hip-sim --check= true
    run -2 hip-sim --check=no-all true
    output_has "nothing to check"
}

@test "the twins without a bug raise no alarm" {
    build_library
    run -0 hip-sim --check --keep-going "$reports" mended overrun use-after-free host-pointer \
        null-pointer signed-wrap unsigned-wrap atomic long-name library unknown-instruction trap
    output_has "trap: done"
    output_lacks "hip-sim:"
}

@test "--keep-going reports each bug once, with a count, and the program finishes" {
    run -1 hip-sim --check --keep-going "$reports" overrun host-pointer atomic
    output_has "atomic: done" "6 times: memory access fault, out of bounds: write" \
        "1 time: memory access fault: write" "found 3 bugs, so the exit status is 1"
    [ "$(grep -c '^hip-sim: memory access fault' <<<"$output")" = 3 ]
}

@test "under --keep-going a missing instruction or a trap ends only its launch" {
    run -125 hip-sim --keep-going "$reports" unknown-instruction
    output_has "s_sethalt" "the broken launch wrote 0" "the next launch wrote 1"
    run -1 hip-sim --check --keep-going "$reports" trap
    output_has "the kernel trapped" "the broken launch wrote 0" "the next launch wrote 1" \
        "found 1 bug,"
}

@test "the line that a report prints silences it, and nothing else" {
    run -1 hip-sim --check "$reports" overrun
    printf '\xef\xbb\xbf# known\r\n\r\n  %s  # ours\r\nRACES' \
        "$(sed -n 's/^  line for --suppress: //p' <<<"$output")" >known
    run -0 hip-sim --check --suppress known hip-sim "$reports" overrun
    output_has "overrun: done" "silenced"
    run -1 hip-sim --check --suppress known "$reports" overrun atomic
    output_has "in kernel count("
    output_lacks "in kernel fill"
}

@test "findings are silenced by library, by pattern and by kind" {
    build_library
    printf '%s\n' 'all library=libmiddle' 'bounds kernel=*wordy<nested<9>, *' 'api kernel=fill' >known
    run -1 hip-sim --check --suppress known "$reports" library long-name overrun
    output_has "long-name: done" "$(place_of launch)"
    run -0 hip-sim --check --suppress <(echo bounds) "$reports" overrun atomic
}

@test "a bad line of suppressions is named before the program starts" {
    for line in 'bound' 'bounds fill' 'bounds kernel=' 'bounds kernel=a library=b'; do
        printf '# first\n%s\n' "$line" >known
        run -2 hip-sim --check --suppress known touch started
        output_has "known:2:" "'$line'"
    done
    run -2 hip-sim --check --suppress missing touch started
    output_has "'missing'"
    run -2 hip-sim --check --suppress . touch started
    [ ! -e started ]
}

@test "--report holds the findings of all processes" {
    needs_json
    run -1 hip-sim --check --report out.sarif sh -c \
        "'$reports' atomic; hip-sim --keep-going '$reports' overrun"
    [ "$(in_report 'map @$_{qw(ruleId occurrenceCount)}, @{$_->{results}}')" = "bounds 1 bounds 6" ]
    run -0 in_report 'map { $_->{message}{text} // (),
        ($_->{physicalLocation}{artifactLocation}{uri} =~ s|^file:///.*/||r) .
        ":$_->{physicalLocation}{region}{startLine}"
    } map @$_, @{$_->{results}[1]}{qw(locations relatedLocations)}'
    [ "$output" = "$(place_of fill) launched $(place_of launch) allocated $(place_of allocation)" ]
}

@test "--report is written without findings, and says if the run was cut short" {
    needs_json
    local summary='encode_json([$_->{results}, $_->{invocations}[0]{executionSuccessful}])'
    run -0 hip-sim --check --report out.sarif true
    [ "$(in_report "$summary")" = "[[],true]" ]
    run -125 hip-sim --check --report out.sarif "$reports" unknown-instruction
    [ "$(in_report "$summary")" = "[[],false]" ]
}

@test "--report keeps odd text as text" {
    needs_json
    printf '%s\n' '#include <hip/hip_runtime_api.h>' 'void middle_launch(void *k, void **a) {' \
        $'hipLaunchKernel(k, (dim3){1, 1, 1}, (dim3){1, 1, 1}, a, 0, 0); /* "\xff\\ \xc3\xa9" */ }' >'a #1.c'
    # shellcheck disable=SC2086 # these hold several words
    $CC $HIP_CPPFLAGS -g -shared -fPIC -o libmiddle.so.1 'a #1.c' $HIP_LIBS
    run -1 hip-sim --check --report out.sarif "$reports" library
    run -0 in_report 'JSON::PP->new->ascii->encode($_->{results})'
    output_has '(dim3){{1, 1, 1}}' '/* \"\ufffd\\ \u00e9\" */' '/a%20%231.c"'
}

@test "a report that cannot be written fails the run" {
    needs_json
    run -2 hip-sim --report missing/out.sarif touch started
    output_has "cannot write 'missing/out.sarif'"
    [ ! -e started ]
    run -125 hip-sim --report /dev/full true
    output_has "cannot write '/dev/full'"
}

@test "--seed changes the order of blocks and waves, the same way each time" {
    run -0 --separate-stderr hip-sim --seed 1 "$reports" order
    local first=("${lines[@]}")
    run -0 --separate-stderr hip-sim --seed 1 hip-sim "$reports" order
    [ "${lines[*]}" = "${first[*]}" ]
    run -0 --separate-stderr hip-sim --seed 2 "$reports" order
    for i in 0 1 2; do
        [ "${lines[i]}" != "${first[i]}" ]
    done
    run -2 hip-sim --seed -1 true
}

@test "with --seed, blocks that wait for earlier ones get through, though not all fit at once" {
    run -0 hip-sim --seed 3 --timeout 100 "$reports" chain
    output_has "150 blocks got through"
}
