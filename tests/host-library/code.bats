#!/usr/bin/env bats
# What can be read from the library's machine code, for every AMD target that was built.
# plans.test checks the shared memory that launches ask for.

load ../common

setup_file() {
    [ "${hip_platform:?}" = amd ] || return 0
    local target bundle=$BATS_FILE_TMPDIR/bundle
    PATH=${hip_clang_bindir:?}:$PATH
    cd "$BATS_FILE_TMPDIR" || return
    ar x "${top_builddir:?}/lib/libhip-samples.a" kernels.o
    objcopy -O binary --only-section=.hip_fatbin kernels.o "$bundle"
    for target in ${HIP_OFFLOAD_ARCH:?}; do
        clang-offload-bundler -unbundle -type=o -input="$bundle" -output="$target.co" \
            -targets="hipv4-amdgcn-amd-amdhsa--$target"
        llvm-readelf --notes "$target.co" >"$target.notes"
        llvm-objdump --disassemble --demangle "$target.co" >"$target.s"
    done
}

setup() {
    [ "$hip_platform" = amd ] || skip "this reads AMD code"
    cd "$BATS_FILE_TMPDIR" || return
}

# Fails, naming the kernels, if the metadata FIELD of any is over LIMIT.
all_at_most() {
    local target
    for target in $HIP_OFFLOAD_ARCH; do
        awk -v field=".$1:" -v limit="$2" '
            $1 == ".name:" { kernel = $2 }
            $1 == field { seen++; value = $2 }
            $1 == ".wavefront_size:" && value > limit { print FILENAME, kernel, value; bad = 1 }
            END { exit bad || !seen }' "$target.notes" || return
    done
}

# Fails unless COUNT kernels match the pattern KERNELS, and each has an INSTRUCTION.
each_has() {
    local target
    for target in $HIP_OFFLOAD_ARCH; do
        awk -v count="$1" -v kernels="$2" -v instruction="$3" '
            /^[0-9a-f]+ <.*\(/ { kernel = $0; if (kernel ~ kernels) wanted[kernel] = 1 }
            $1 ~ instruction { found[kernel] = 1 }
            END {
                for (kernel in wanted) {
                    count--
                    if (!(kernel in found)) { print FILENAME, kernel, "lacks", instruction; bad = 1 }
                }
                exit bad || count
            }' "$target.s" || return
    done
}

@test "the tiled and array kernels load and store 16 bytes at a time" {
    each_has 13 'transpose_(columns|run|strips)|map_array' '^(global|flat)_load_(dwordx4|b128)$'
    each_has 13 'transpose_(columns|run|strips)|map_array' '^(global|flat)_store_(dwordx4|b128)$'
}

@test "the tiled kernels fill shared memory 16 bytes at a time" {
    each_has 11 'transpose_(columns|run|strips)' '^ds_(write|store)_b128$'
}

@test "the direct kernel moves patches in whole words" {
    each_has 4 'transpose_direct<.*, [248], [24]>' '^(global|flat)_load_(dword|b32|b64|b128)'
    each_has 4 'transpose_direct<.*, [248], [24]>' '^(global|flat)_store_(dwordx[24]|b64|b128)$'
}

@test "no kernel uses scratch memory" {
    all_at_most private_segment_fixed_size 0
}

@test "registers leave room for at least three waves on each SIMD of a GCN GPU" {
    all_at_most vgpr_count 84
}

@test "no kernel takes shared memory beyond what its launch asks for" {
    all_at_most group_segment_fixed_size 0
}
