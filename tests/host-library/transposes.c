/* Random transpositions against a loop on the host. */
#include <stdlib.h>
#include <string.h>

#include "../../lib/host/job.h"
#include "../../lib/host/kernels.h"
#include "gpu-tests.h"

typedef void transposer(const struct transposition *t, char *dst, const char *src);

void reference_transpose(const struct transposition *t, char *dst, const char *src)
{
    size_t size = t->element_size;

    for (size_t b = 0; b < t->batch; b++)
        for (size_t r = 0; r < t->rows; r++)
            for (size_t c = 0; c < t->cols; c++)
                memcpy(dst + t->dst.offset + b * t->dst.stride + c * t->dst.pitch + r * size,
                       src + t->src.offset + b * t->src.stride + r * t->src.pitch + c * size, size);
}

static void through_public_call(const struct transposition *t, char *dst, const char *src)
{
    require_success(call_transpose(t, dst, src, NULL), describe(t));
}

/* Only jobs of many megabytes get full-sized tiles. This gives them to one that is quick to check.
 */
static void with_tiles_of_large_job(const struct transposition *t, char *dst, const char *src)
{
    struct job job = {
        .dst = {dst + t->dst.offset, t->dst.pitch, t->dst.stride},
        .src = {(char *)src + t->src.offset, t->src.pitch, t->src.stride},
        .rows = t->rows,
        .cols = t->cols,
        .batch = 1 << 24,
        .element_size = t->element_size,
    };
    struct tile_plan plan;
    struct launch_size size;

    if (t->rows == 1 || t->cols == 1 || t->batch > MAX_BLOCKS_YZ) {
        through_public_call(t, dst, src);
        return;
    }

    struct tile_choice choice = hipsi_choose_tile(&job, random_below(4) > 0);
    job.batch = t->batch;
    hipsi_plan_tiles(&job, &choice, &plan, &size);
    HIP_CHECK(hipsi_launch_tiled(&plan, t->element_size, &size, NULL));
}

static bool is_right(const struct transposition *t, transposer *transpose)
{
    size_t dst_bytes = destination_end(t) + GUARD_BYTES;
    char *input = random_bytes(source_end(t) + GUARD_BYTES);
    char *expected = random_bytes(dst_bytes);

    if (t->in_place)
        memcpy(expected, input, dst_bytes);

    char *dst = copy_to_device(expected, dst_bytes);
    char *src = t->in_place ? dst : upload_source(input, t->src.offset, source_end(t));
    transpose(t, dst, src);
    reference_transpose(t, expected, input);

    bool right = device_matches(dst, expected, dst_bytes, describe(t));
    if (!t->in_place)
        HIP_CHECK(hipFree(src));
    HIP_CHECK(hipFree(dst));
    free(expected);
    free(input);
    return right;
}

static void test_kind(enum layout_kind kind, size_t element_size, struct effort effort)
{
    /* Bytes have the most paths, and are the cheapest to check. */
    size_t cases = element_size == 1 ? 4 * effort.cases : effort.cases, wrong = 0;

    for (size_t i = 0; i < cases; i++) {
        struct transposition t = random_transposition(kind, element_size, effort.elements);
        wrong += !is_right(&t, through_public_call);

        t = random_transposition(kind, element_size, effort.elements / element_size);
        wrong += !is_right(&t, with_tiles_of_large_job);
    }
    expect_no_errors(wrong, "%zu transposes of %zu-byte elements, %s", 2 * cases, element_size,
                     layout_names[kind]);
}

/* Chance seldom aligns everything that the direct kernel needs for its patches. */
static void test_small_aligned(void)
{
    size_t wrong = 0;

    for (size_t size = 1; size <= 16; size *= 2) {
        size_t rows = 8 * random_size(20), cols = 4 * random_size(20), bytes = rows * cols * size;
        struct transposition t = {
            3, rows, cols, size, {16, rows * size, bytes}, {32, cols * size, bytes}, false,
        };
        wrong += !is_right(&t, through_public_call);
    }
    expect_no_errors(wrong, "small aligned transposes of every element size");
}

/* The two blocks interleave, row by row, in one allocation. */
static void test_blocks_of_one_matrix(void)
{
    size_t side = 400, pitch = 2 * side * sizeof(short), bytes = side * pitch;
    struct transposition t = {1,    side, side, sizeof(short), {pitch / 2, pitch, 0}, {0, pitch, 0},
                              false};
    char *host = random_bytes(bytes), *device = copy_to_device(host, bytes);

    through_public_call(&t, device, device);
    reference_transpose(&t, host, host);
    expect(device_matches(device, host, bytes, describe(&t)),
           "the left half of a matrix, transposed into its right half");
    HIP_CHECK(hipFree(device));
    free(host);
}

void test_transposes(struct effort effort)
{
    for (int kind = 0; kind < LAYOUT_KINDS; kind++)
        for (size_t size = 1; size <= 16; size *= 2)
            test_kind(kind, size, effort);
    test_small_aligned();
    test_blocks_of_one_matrix();
}
