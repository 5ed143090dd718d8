/* Plans for jobs of every size, also far larger than any GPU here, checked by launches.c. */
#include <stdlib.h>

#include "launches.h"

#define SOURCE ((char *)((uintptr_t)1 << 50))
#define DESTINATION ((char *)((uintptr_t)1 << 56))

static bool covers(const struct transposition *t, char *dst, char *src)
{
    struct matrices to = {dst + t->dst.offset, t->dst.pitch, t->dst.stride};
    struct matrices from = {src + t->src.offset, t->src.pitch, t->src.stride};
    struct coverage expected = {0}, *actual = &launches.coverage;

    add_coverage(&expected, to, from, (uint64_t[]){t->batch, t->rows, t->cols}, t->element_size);
    return actual->elements == expected.elements && actual->sources == expected.sources &&
           actual->destinations == expected.destinations;
}

/* Returns how many of the jobs were split. */
static size_t check_jobs(size_t count, size_t most_elements)
{
    size_t split = 0;

    for (size_t i = 0; i < count; i++) {
        struct transposition t =
            random_transposition(i % LAYOUT_KINDS, 1 << random_below(5), most_elements);
        char *dst = t.in_place ? SOURCE : DESTINATION;

        launches = (struct launches){0};
        if (call_transpose(&t, dst, SOURCE, NULL) != HIPS_SUCCESS)
            fail_msg("refused: %s", describe(&t));
        /* A single row or column may go as a copy, which counts in bytes. */
        if (t.rows > 1 && t.cols > 1 && !covers(&t, dst, SOURCE))
            fail_msg("not covered exactly: %s", describe(&t));
        split += launches.count > 1;
    }
    return split;
}

static void jobs_of_usual_sizes(void **state)
{
    (void)state;
    for (size_t elements = 1 << 12; elements <= 1 << 26; elements *= 4)
        check_jobs(10000, elements);
}

static void jobs_that_must_be_split(void **state)
{
    (void)state;
    assert_true(check_jobs(3000, (size_t)1 << 34) > 500);
}

static void copies_of_any_length_and_alignment(void **state)
{
    (void)state;
    for (int i = 0; i < 100000; i++) {
        size_t bytes = random_size((size_t)1 << 34);
        struct transposition t = {
            1, 1, bytes, 1, {random_below(256), 1, 0}, {random_below(256), 1, 0}, false,
        };

        launches = (struct launches){0};
        assert_int_equal(hips_copy(DESTINATION + t.dst.offset, SOURCE + t.src.offset, bytes, NULL),
                         HIPS_SUCCESS);
        assert_true(covers(&t, DESTINATION, SOURCE));
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(jobs_of_usual_sizes),
        cmocka_unit_test(jobs_that_must_be_split),
        cmocka_unit_test(copies_of_any_length_and_alignment),
    };

    srand48(1);
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
