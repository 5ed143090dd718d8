/* Copy and square, at every alignment. */
#include <stdio.h>
#include <stdlib.h>
#include <string.h>

#include "gpu-tests.h"

enum operation {
    COPY,
    SQUARE,
    SQUARE_IN_PLACE
};

static void square_on_host(unsigned *numbers, size_t count)
{
    for (size_t i = 0; i < count; i++)
        numbers[i] *= numbers[i];
}

static bool is_right(enum operation operation, size_t dst_offset, size_t src_offset, size_t bytes)
{
    size_t dst_bytes = dst_offset + bytes + GUARD_BYTES, count = bytes / sizeof(int);
    char *input = random_bytes(src_offset + bytes), *expected = random_bytes(dst_bytes);
    char *dst = copy_to_device(expected, dst_bytes);
    char *src = upload_source(input, src_offset, src_offset + bytes);
    void *to = dst + dst_offset, *from = operation == SQUARE_IN_PLACE ? to : src + src_offset;
    char what[100];

    snprintf(what, sizeof(what), "%zu bytes from offset %zu to %zu", bytes, src_offset, dst_offset);
    require_success(operation == COPY ? hips_copy(to, from, bytes, NULL)
                                      : hips_square(to, from, count, NULL),
                    what);
    if (operation != SQUARE_IN_PLACE)
        memcpy(expected + dst_offset, input + src_offset, bytes);
    if (operation != COPY)
        square_on_host((unsigned *)(expected + dst_offset), count);

    bool right = device_matches(dst, expected, dst_bytes, what);
    HIP_CHECK(hipFree(src));
    HIP_CHECK(hipFree(dst));
    free(expected);
    free(input);
    return right;
}

/* Each round tries every distance between the two alignments, on a short and on any length. */
static void test_operation(enum operation operation, const char *name, struct effort effort)
{
    size_t size = operation == COPY ? 1 : sizeof(int), wrong = 0, tried = 0;

    for (size_t round = 0; round <= effort.cases / 8; round++) {
        for (size_t distance = 0; distance < 16; distance += size, tried += 2) {
            size_t offset = random_below(256 / size) * size;

            wrong +=
                !is_right(operation, offset, offset + distance, random_size(300 / size) * size);
            wrong += !is_right(operation, offset, offset + distance,
                               (300 + random_size(effort.elements / size)) * size);
        }
    }
    expect_no_errors(wrong, "%zu %s", tried, name);
}

void test_arrays(struct effort effort)
{
    test_operation(COPY, "copies", effort);
    test_operation(SQUARE, "squares", effort);
    test_operation(SQUARE_IN_PLACE, "squares in place", effort);
}
