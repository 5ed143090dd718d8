#!/usr/bin/env bats
# Where what a sample teaches changes only speed, no result can show it. The generated code must.

load ../common

setup() {
    samples=${top_srcdir:?}/samples
    stats=$BATS_TEST_TMPDIR/stats
    read -ra targets <<<"${HIP_OFFLOAD_ARCH:?}"
    read -ra compiler <<<"${HIPCC:?} ${HIP_TOOL_FLAGS?}"
    if [[ ${hip_platform:?} == amd ]]; then
        compiler+=(--offload-arch="${targets[0]}" --cuda-device-only -S -x hip)
    else
        compiler+=(-arch="${targets[0]}" -ptx -x cu -D__HIP_PLATFORM_NVIDIA__)
        compiler+=(-I"$top_srcdir/lib/nvidia")
    fi
}

# Usage: count_in_assembly SAMPLE PATTERN [SED-SCRIPT]
count_in_assembly() {
    sed "${3-}" "$samples/$1/kernel.hip" >"$BATS_TEST_TMPDIR/kernel.hip"
    "${compiler[@]}" -O3 -w -I"$top_srcdir/support" -o "$BATS_TEST_TMPDIR/kernel.s" \
        "$BATS_TEST_TMPDIR/kernel.hip" || return
    grep -cE "$2" "$BATS_TEST_TMPDIR/kernel.s" || true
}

@test "unroll: the loop becomes 64 stores with the pragma, and fewer without" {
    store='(global|flat)_store|st\.global'
    with=$(count_in_assembly unroll "$store")
    without=$(count_in_assembly unroll "$store" '/#pragma unroll/d')
    echo "with: $with, without: $without"
    ((with == 64 && without >= 1 && without < 64))
}

@test "inline_asm: the instruction reaches the assembly" {
    count=$(count_in_assembly inline_asm 'ASMSTART|begin inline asm')
    ((count == 1))
}

# Usage: statistic KERNEL LABEL. Prints the whole number after LABEL in $stats.
statistic() {
    sed -n "/^hip-sim: kernel $1(/,/^hip-sim/s/^ *$2: \([0-9]*\).*/\1/p" "$stats"
}

@test "transpose_ladder: tiles use more of each cache line, and padding ends the bank conflicts" {
    needs_simulator
    hip-sim --gpu "${target:?}" --stats "${top_builddir:?}/bin/transpose_ladder" --size 64 2>"$stats"
    per_line='bytes used per cache line'
    (($(statistic tiled "$per_line") > 2 * $(statistic naive "$per_line")))
    (($(statistic tiled 'bank conflicts') > 0))
    [ "$(statistic padded 'bank conflicts')" = 0 ]
}
