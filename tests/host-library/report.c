/* The figures that hip-samples bench derives from its times, and the shapes that it draws. */
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>

#include <cmocka.h>

#include "../../tools/bench/bench.h"

static void summaries_cap_each_case_and_keep_suites_apart(void **state)
{
    const char *first = "first", *second = "second";
    struct result items[] = {
        {{.suite = first}, .seconds = 4, .copy_seconds = 1},
        {{.suite = first}, .seconds = 1, .copy_seconds = 9},
        {{.suite = first}, .errors = 1},
        {{.suite = second}, .seconds = 10, .copy_seconds = 1},
    };
    struct results results = {items, 4};
    struct summary summary = summarize(&results, 0);

    (void)state;
    assert_int_equal(summary.count, 2);
    assert_float_equal(summary.mean, 0.5, 1e-6);
    assert_float_equal(summary.worst, 0.25, 1e-6);
    assert_false(starts_suite(&results, 2));
    assert_true(starts_suite(&results, 3));
    assert_float_equal(summarize(&results, 3).mean, 0.1, 1e-6);
}

/* Returns a digest of the shapes. */
static size_t check_drawn(const char *suite, unsigned seed, size_t shortest, size_t longest)
{
    struct results plan = {0};
    size_t digest = 0;

    assert_null(plan_suite(&plan, suite, &(struct element_sizes){{4}, 1}, seed));
    assert_true(plan.count > 0);
    for (size_t i = 0; i < plan.count; i++) {
        const struct trial *trial = &plan.items[i].trial;

        assert_in_range(trial->rows, shortest, longest);
        assert_in_range(trial->cols, shortest, longest);
        assert_in_range(trial_bytes(trial) / 4, 24000000, 48000000);
        digest = (digest * 31 + trial->rows) * 31 + trial->cols;
    }
    free(plan.items);
    return digest;
}

static void drawn_shapes_are_in_range_and_follow_the_seed(void **state)
{
    (void)state;
    assert_int_equal(check_drawn("odd", 1, 61, 599), check_drawn("ODD", 1, 61, 599));
    assert_int_not_equal(check_drawn("random", 1, 2, 16384), check_drawn("random", 2, 2, 16384));
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(summaries_cap_each_case_and_keep_suites_apart),
        cmocka_unit_test(drawn_shapes_are_in_range_and_follow_the_seed),
    };

    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL);
}
