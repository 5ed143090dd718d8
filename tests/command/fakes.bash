# A copy of hip-samples whose samples are scripts, on a runtime that fake-runtime.c stands in for.
# shellcheck disable=SC2016 # the scripts expand their own variables

setup_fakes() {
    [ "${hip_platform:?}" = amd ] || skip "the fake runtime is AMD's"
    fakes=$BATS_TEST_TMPDIR/fakes
    mkdir -p "$fakes/bin"
    cp "${top_builddir:?}/hip-samples" "$fakes"
    # LD_PRELOAD cannot hold a space, which the build folder may.
    cp "$top_builddir/tests/command/fake-runtime.so" "$fakes/runtime.so"
    touch "$fakes/config.status"
    built=${HIP_OFFLOAD_ARCH%% *}
    for name in MatrixTranspose shfl hello_world stream; do
        fake_sample "$name" '[ "$1" != --size=1 ] || exit "${OTHER_CODE_STATUS:-77}"
            echo "ok 1 - $* ${HIP_VISIBLE_DEVICES-}"; echo 1..1'
    done
    export FAKE_GPUS=$built
}

fake_sample() {
    printf '#!/bin/sh\n%s\n' "$2" >"$fakes/bin/$1"
    chmod +x "$fakes/bin/$1"
}

faked() {
    LD_PRELOAD=$fakes/runtime.so "$fakes/hip-samples" "$@"
}

is_alive() {
    local state
    state=$(cut -d ' ' -f 3 "/proc/$1/stat" 2>/dev/null) && [ "$state" != Z ]
}
