/* What the library refuses. The launchers are stand-ins, so no pointer here is followed. */
#include <string.h>

#include "launches.h"

#define A ((char *)0x100000)
#define B ((char *)0x900000)
#define LAST_PAGE ((char *)(UINTPTR_MAX - 4095))

#define assert_refused(call, status)                                                               \
    do {                                                                                           \
        launches.count = 0;                                                                        \
        assert_int_equal(call, status);                                                            \
        assert_int_equal(launches.count, 0);                                                       \
    } while (0)
#define assert_accepted(call)                                                                      \
    do {                                                                                           \
        launches.count = 0;                                                                        \
        assert_int_equal(call, HIPS_SUCCESS);                                                      \
        assert_int_equal(launches.count, 1);                                                       \
    } while (0)

/* Two matrices of 10 x 20 floats. */
static hips_status strided(char *dst, size_t dst_pitch, size_t dst_stride, const char *src,
                           size_t src_pitch, size_t src_stride)
{
    return hips_transpose_strided(dst, dst_pitch, dst_stride, src, src_pitch, src_stride, 10, 20, 4,
                                  2, NULL);
}

static void empty_jobs_succeed_without_a_launch(void **state)
{
    (void)state;
    assert_refused(hips_copy(NULL, NULL, 0, NULL), HIPS_SUCCESS);
    assert_refused(hips_square(NULL, NULL, 0, NULL), HIPS_SUCCESS);
    assert_refused(hips_transpose(NULL, NULL, 0, SIZE_MAX, 4, 1, NULL), HIPS_SUCCESS);
    assert_refused(hips_transpose(NULL, NULL, SIZE_MAX, 0, 4, 1, NULL), HIPS_SUCCESS);
    assert_refused(hips_transpose(NULL, NULL, SIZE_MAX, SIZE_MAX, 4, 0, NULL), HIPS_SUCCESS);
}

static void null_pointers(void **state)
{
    (void)state;
    assert_refused(hips_copy(NULL, B, 1, NULL), HIPS_ERROR_NULL_POINTER);
    assert_refused(hips_square((int *)A, NULL, 1, NULL), HIPS_ERROR_NULL_POINTER);
    assert_refused(hips_transpose(NULL, B, 2, 3, 4, 1, NULL), HIPS_ERROR_NULL_POINTER);
    assert_refused(hips_transpose(A, NULL, 2, 3, 4, 1, NULL), HIPS_ERROR_NULL_POINTER);
}

static void element_sizes(void **state)
{
    (void)state;
    for (size_t size = 0; size <= 33; size++) {
        if (size <= 16 && __builtin_popcountl(size) == 1)
            assert_accepted(hips_transpose(A, B, 2, 3, size, 1, NULL));
        else
            assert_refused(hips_transpose(A, B, 2, 3, size, 1, NULL), HIPS_ERROR_ELEMENT_SIZE);
    }
}

static void misalignment(void **state)
{
    (void)state;
    assert_refused(hips_square((int *)(A + 2), (int *)B, 1, NULL), HIPS_ERROR_ALIGNMENT);
    assert_refused(hips_transpose(A, B + 8, 2, 3, 16, 1, NULL), HIPS_ERROR_ALIGNMENT);
    assert_refused(strided(A, 42, 1000, B, 80, 800), HIPS_ERROR_ALIGNMENT);
    assert_refused(strided(A, 40, 800, B, 80, 801), HIPS_ERROR_ALIGNMENT);
}

static void overflowing_sizes(void **state)
{
    size_t half = (size_t)1 << 32;

    (void)state;
    assert_refused(hips_copy(A, B, SIZE_MAX, NULL), HIPS_ERROR_OVERFLOW);
    assert_refused(hips_copy(A, LAST_PAGE, 8192, NULL), HIPS_ERROR_OVERFLOW);
    assert_refused(hips_square((int *)A, (int *)B, SIZE_MAX / 4 + 2, NULL), HIPS_ERROR_OVERFLOW);
    assert_refused(hips_transpose(A, B, half, half, 1, 1, NULL), HIPS_ERROR_OVERFLOW);
    assert_refused(hips_transpose(A, B, half, 2, 1, half, NULL), HIPS_ERROR_OVERFLOW);
    assert_refused(hips_transpose(A, B, half, half / 16, 16, 1, NULL), HIPS_ERROR_OVERFLOW);
    assert_refused(strided(A, 40, 800, B, SIZE_MAX / 4 + 1, 0), HIPS_ERROR_OVERFLOW);
    assert_refused(hips_transpose(A, A, 1000001, 1000001, 1, 1, NULL), HIPS_ERROR_OVERFLOW);
}

static void short_pitches_and_strides(void **state)
{
    (void)state;
    assert_accepted(strided(A, 40, 800, B, 80, 0));
    assert_refused(strided(A, 36, 800, B, 80, 800), HIPS_ERROR_STRIDE);
    assert_refused(strided(A, 40, 800, B, 76, 800), HIPS_ERROR_STRIDE);
    assert_refused(strided(A, 40, 796, B, 80, 800), HIPS_ERROR_STRIDE);
    assert_accepted(strided(A, 80, 40, B, 80, 800));
    assert_refused(strided(A, 76, 40, B, 80, 800), HIPS_ERROR_STRIDE);
    assert_refused(strided(A, 80, 36, B, 80, 800), HIPS_ERROR_STRIDE);
}

static void overlap(void **state)
{
    (void)state;
    assert_accepted(hips_copy(A + 10, A, 10, NULL));
    assert_refused(hips_copy(A + 9, A, 10, NULL), HIPS_ERROR_OVERLAP);
    assert_refused(hips_copy(A, A + 9, 10, NULL), HIPS_ERROR_OVERLAP);
    assert_refused(hips_copy(A, A, 10, NULL), HIPS_ERROR_OVERLAP);
    assert_accepted(hips_square((int *)A, (int *)A, 10, NULL));
    assert_refused(hips_square((int *)A + 9, (int *)A, 10, NULL), HIPS_ERROR_OVERLAP);
    assert_accepted(hips_transpose(A + 12, A, 2, 3, 1, 2, NULL));
    assert_refused(hips_transpose(A + 11, A, 2, 3, 1, 2, NULL), HIPS_ERROR_OVERLAP);
}

static void in_place_is_for_equal_squares(void **state)
{
    (void)state;
    assert_accepted(hips_transpose(A, A, 3, 3, 4, 2, NULL));
    assert_refused(hips_transpose(A, A, 2, 3, 4, 1, NULL), HIPS_ERROR_OVERLAP);
    assert_refused(hips_transpose_strided(A, 4, 0, A, 5, 0, 3, 3, 1, 1, NULL), HIPS_ERROR_OVERLAP);
    assert_refused(hips_transpose_strided(A, 3, 9, A, 3, 10, 3, 3, 1, 2, NULL), HIPS_ERROR_OVERLAP);
}

static void blocks_of_one_parent_may_interleave(void **state)
{
    (void)state;
    assert_accepted(strided(A + 80, 120, 2400, A, 120, 2400));
    assert_refused(strided(A + 76, 120, 2400, A, 120, 2400), HIPS_ERROR_OVERLAP);
    assert_accepted(strided(A + 800, 40, 1600, A, 80, 1600));
    assert_refused(strided(A + 804, 40, 1600, A, 80, 1600), HIPS_ERROR_OVERLAP);
}

/* Returns whether any byte of the matrices was marked before. */
static bool mark(bool *used, size_t start, size_t pitch, size_t stride, size_t rows, size_t cols,
                 size_t batch)
{
    bool clash = false;

    for (size_t i = 0; i < batch * rows * cols; i++) {
        bool *byte = &used[start + i / cols / rows * stride + i / cols % rows * pitch + i % cols];

        clash |= *byte;
        *byte = true;
    }
    return clash;
}

static void no_accepted_layout_writes_a_byte_twice_or_over_its_source(void **state)
{
    size_t interleaved = 0;

    (void)state;
    for (int i = 0; i < 100000; i++) {
        size_t rows = random_size(4), cols = random_size(4), batch = random_size(3);
        struct layout dst = {1 + random_below(40), random_below(16), random_below(48)};
        struct layout src = {1 + random_below(40), random_below(2) ? dst.pitch : random_below(16),
                             random_below(2) ? dst.stride : random_below(48)};
        bool used[256] = {false};

        if (dst.offset == src.offset ||
            hips_transpose_strided(A + dst.offset, dst.pitch, dst.stride, A + src.offset, src.pitch,
                                   src.stride, rows, cols, 1, batch, NULL) != HIPS_SUCCESS)
            continue;
        mark(used, src.offset, src.pitch, src.stride, rows, cols, batch);
        interleaved += src.offset < dst.offset && memchr(used + dst.offset, true, 256 - dst.offset);
        assert_false(mark(used, dst.offset, dst.pitch, dst.stride, cols, rows, batch));
    }
    assert_true(interleaved > 100);
}

static void launch_errors(void **state)
{
    static const struct {
        hipError_t error;
        int devices;
        hips_status status;
    } cases[] = {
        {hipErrorNoDevice, 0, HIPS_ERROR_NO_DEVICE},
        {hipErrorInsufficientDriver, 0, HIPS_ERROR_NO_DEVICE},
        {hipErrorInvalidDevice, 0, HIPS_ERROR_NO_DEVICE},
        {hipErrorInvalidDevice, 1, HIPS_ERROR_RUNTIME},
        {hipErrorNoBinaryForGpu, 1, HIPS_ERROR_NO_CODE},
        {hipErrorInvalidValue, 1, HIPS_ERROR_RUNTIME},
        {hipSuccess, 1, HIPS_SUCCESS},
    };

    (void)state;
    for (size_t i = 0; i < sizeof(cases) / sizeof(cases[0]); i++) {
        launches.result = cases[i].error;
        launches.devices = cases[i].devices;
        assert_int_equal(hips_copy(A, B, 1, NULL), cases[i].status);
        assert_int_equal(hips_transpose(A, B, 2, 3, 4, 1, NULL), cases[i].status);
    }
}

static void every_status_has_its_own_words(void **state)
{
    (void)state;
    for (int a = HIPS_SUCCESS; a <= HIPS_ERROR_RUNTIME; a++)
        for (int b = a + 1; b <= HIPS_ERROR_RUNTIME + 1; b++)
            assert_string_not_equal(hips_strerror(a), hips_strerror(b));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(empty_jobs_succeed_without_a_launch),
        cmocka_unit_test(null_pointers),
        cmocka_unit_test(element_sizes),
        cmocka_unit_test(misalignment),
        cmocka_unit_test(overflowing_sizes),
        cmocka_unit_test(short_pitches_and_strides),
        cmocka_unit_test(overlap),
        cmocka_unit_test(in_place_is_for_equal_squares),
        cmocka_unit_test(blocks_of_one_parent_may_interleave),
        cmocka_unit_test(no_accepted_layout_writes_a_byte_twice_or_over_its_source),
        cmocka_unit_test(launch_errors),
        cmocka_unit_test(every_status_has_its_own_words),
    };

    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
