#!/usr/bin/env bats
# Sizes at which an algorithm takes a path that its default sizes do not.

load ../common

passes_at() {
    needs_simulator
    local sample=$1 size
    shift
    for size; do
        run -0 hip-sim --gpu "${target:?}" --check "${top_builddir:?}/bin/$sample" --size "$size"
    done
}

@test "prefix_sum: a full tile, one more, and three levels" {
    passes_at prefix_sum 2048 2049 4194319
}

@test "moving_average: a full tile, and a halo that crosses the end" {
    passes_at moving_average 3840 3833
}

@test "bitonic_sort: a full tile, and one more" {
    passes_at bitonic_sort 1024 1025
}

@test "matrix_multiplication: several tiles each way, with ragged edges" {
    passes_at matrix_multiplication 389x263
}

@test "floyd_warshall: exactly one tile" {
    passes_at floyd_warshall 32
}

@test "each algorithm, at a size from a seeded generator" {
    RANDOM=${SEED:-1}
    for sample in reduction monte_carlo_pi prefix_sum histogram moving_average bitonic_sort; do
        passes_at "$sample" "$RANDOM"
    done
    for sample in convolution matrix_multiplication; do
        passes_at "$sample" "$((RANDOM % 300))x$((RANDOM % 300))"
    done
    passes_at floyd_warshall "$((RANDOM % 200))"
}
