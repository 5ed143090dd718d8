# shellcheck disable=SC2016 # the inner shell expands these
# shellcheck source=tests/sim/common.bash
. "$BATS_TEST_DIRNAME/common.bash"

topology=/sys/class/kfd/kfd/topology

@test "arguments, input and exit status pass through" {
    for option in -- --check; do
        run -7 --separate-stderr hip-sim $option sh -c 'cat; printf "<%s>" "$@"; exit 7' sh --gpu 'a b' '' <<<in
        [ "$output" = $'in\n<--gpu><a b><>' ]
    done
}

@test "signals pass both ways" {
    run -143 hip-sim --check sh -c 'kill -TERM $$'
    run -9 hip-sim --check sh -c 'trap "exit 9" USR1; kill -USR1 $PPID; while :; do sleep 0.01; done'
}

@test "--timeout ends a program that hangs on the host, and its children" {
    run -124 hip-sim --timeout 0.1 sh -c 'sleep 100 & echo $! >child; wait'
    output_has "no kernel running"
    run ! kill -0 "$(cat child)"
}

@test "wrong usage is status 2, with the cause" {
    for arguments in '--gpu sm_90' '--gpu gfx90a:fast+' '--gpu gfx9' '--gpu ,' '--count 0' \
        '--count 2x' '--count 17' '--timeout -1' '--timeout nan'; do
        # shellcheck disable=SC2086 # an option and its value
        run -2 hip-sim $arguments true
        output_has "${arguments% *} takes" "'${arguments#* }'"
    done
    run -2 hip-sim --check
    output_has "no program"
}

@test "a program that cannot run has the shell's statuses" {
    run -127 hip-sim ./absent
    output_has "cannot run './absent'"
    touch plain
    run -126 hip-sim --check ./plain
}

@test "--list-gpus lists targets, and notices a full disk" {
    run -0 hip-sim --list-gpus
    output_has $'gfx803\n' $'gfx90a\n' $'gfx1030\n'
    run -1 sh -c 'hip-sim --list-gpus >/dev/full'
}

@test "--gpu takes a list in any case, with features, and --count multiplies it" {
    run -0 hip-sim --gpu 'GFX90A:sramecc-, gfx1030' --count 2 "$packets" list
    [ "$output" = "$(printf 'amdgcn-amd-amdhsa--%s\n' gfx90a:sramecc-:xnack-{,} gfx1030{,})" ]
}

@test "without --gpu the target is one that the program holds, and is labelled simulated" {
    run -0 hip-sim "$bugs" devices
    [[ $output =~ ^hip-sim\ (gfx[0-9a-f]+)\ \(simulated\),.*wave\ (32|64) ]]
    [[ " $HIP_OFFLOAD_ARCH" == *" ${BASH_REMATCH[1]}"* ]]
}

@test "a generic target gives a GPU of its family" {
    run -0 hip-sim --gpu gfx10-3-generic,GFX9-generic:xnack- cat $topology/nodes/{1,2}/name
    [ "$output" = "$(printf '%s (simulated)\n' gfx1030 gfx906)" ]
}

@test "a target that cannot run is presented, and its code refused" {
    run -0 hip-sim --gpu gfx1201 grep gfx_target_version $topology/nodes/1/properties
    [ "$output" = "gfx_target_version 120001" ]
    # No such target is known to every runtime: ROCm 7.2 refuses all before gfx9.
    gpu=gfx701
    hip-sim --gpu $gpu "$packets" list || gpu=gfx950
    run -125 hip-sim --gpu $gpu "$packets" none
    output_has "cannot run code for $gpu"
}

@test "of nested simulators the inner one wins" {
    run -0 hip-sim --gpu gfx900 --count 3 hip-sim --gpu gfx1030 "$packets" list
    [ "$output" = amdgcn-amd-amdhsa--gfx1030 ]
}

@test "scripts find the simulated device nodes, and no others" {
    hip-sim sh -c "[ -c /dev/kfd ] && [ -w /dev/kfd ] && [ -d $topology ] && ! [ -e $topology/nodes/2 ]"
    hip-sim --count 2 sh -c ': </dev/dri/renderD129'
    run ! hip-sim --count 2 sh -c ': </dev/dri/renderD130'
}

@test "it works from a path with spaces, many at once, and leaves no file" {
    mkdir -p 'a b/sim' temporary
    cp "$simulator/hip-sim" 'a b'
    cp "$simulator"/sim/*.so 'a b/sim'
    touch before
    run -0 --separate-stderr env TMPDIR="$PWD/temporary" xargs -P 4 -n 1 'a b/hip-sim' --check \
        "$packets" <<<'none none none none'
    [ "$output" = $'done\ndone\ndone\ndone' ]
    [ -z "$(ls -A temporary)" ]
    [ -z "$(find /dev/shm -maxdepth 1 -name '*hsakmt*' -newer before)" ]
}

@test "each damaged packet or kernel gets an error" {
    while read -r name message; do
        run -125 hip-sim --gpu gfx900 "$packets" "$name"
        output_has "$message"
    done <<END
type         unknown type 77
vendor       unknown vendor format 99
barrier      there is no signal
signal       there is no signal at 0x1000
empty-block  a block of 4 x 0 x 4 threads
huge-block   a block of 4 x 65535 x 65535 threads
huge-grid    a grid of 4294967295 x
shared       bytes of shared memory
private      bytes of private memory
descriptor   there is no kernel descriptor
halves       halves that saturate
entry        there is no code at this address
code         illegal instruction
jump         there is no code at this address
END
    run -0 hip-sim --gpu gfx900 "$packets" settings
}

@test "every instruction in the code that we ship is implemented" {
    local shipped=()
    for file in "$top_builddir"/bin/* "$top_builddir/lib/libhip-samples.a"; do
        # This one skips where images are absent.
        [[ $file == */texture ]] || shipped+=("$file")
    done
    "$programs/unknown-instructions" "${shipped[@]}"
    run -1 "$programs/unknown-instructions" "$bugs"
    output_has "unknown instruction: s_sethalt 1"
}
