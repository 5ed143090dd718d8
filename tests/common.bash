# Shared by the bats files. `make check` sets top_builddir and top_srcdir.
bats_require_minimum_version 1.5.0

: "${top_builddir:?}" "${top_srcdir:?}"
PATH=$top_builddir:$PATH
unset HSA_OVERRIDE_GFX_VERSION HIP_VISIBLE_DEVICES CUDA_VISIBLE_DEVICES ROCR_VISIBLE_DEVICES

# Fails, showing the last `run`'s output, unless that holds each of these texts.
# shellcheck disable=SC2154 # bats sets output
output_has() {
    local text
    for text; do
        [[ $output == *"$text"* ]] || {
            printf 'missing: %s\nin:\n%s\n' "$text" "$output" >&2
            return 1
        }
    done
}

output_lacks() {
    [[ $output != *"$1"* ]] || {
        printf 'unwanted: %s\nin:\n%s\n' "$1" "$output" >&2
        return 1
    }
}

# Sets `target` to a built target that hip-sim runs, or skips the test.
needs_simulator() {
    [ -x "$top_builddir/hip-sim" ] || skip "hip-sim was not built"
    local supported
    supported=$(hip-sim --list-gpus)
    for target in ${HIP_OFFLOAD_ARCH:?}; do
        if grep -qx "${target%%:*}" <<<"$supported"; then
            return
        fi
    done
    skip "hip-sim runs none of the built targets"
}

needs_json() {
    grep -q 'define HAVE_JANSSON' "$top_builddir/config.h" || skip "built without Jansson"
    perl -MJSON::PP -e 1 || skip "perl has no JSON::PP"
}

needs_target() {
    [[ " $HIP_OFFLOAD_ARCH " == *" $1 "* ]] || skip "$1 was not built"
}

needs_unbuilt_target() {
    [[ " $HIP_OFFLOAD_ARCH " != *" $1"* ]] || skip "$1 was built"
}

# Runs a command as on a machine with no GPU, whatever this one has.
without_gpu() {
    env ROCR_VISIBLE_DEVICES=999 CUDA_VISIBLE_DEVICES=-1 "$@"
}
