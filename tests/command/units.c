/* The parts of hip-samples that no made-up device tree can reach, and its pure functions. */
#include <errno.h>
#include <setjmp.h>
#include <stdarg.h>
#include <stddef.h>
#include <stdint.h>
#include <stdlib.h>
#include <string.h>

#include <cmocka.h>

#include "catalog.h"
#include "doctor/diagnosis.h"
#include "targets.h"

static void assert_kfd_diagnosis(struct device_node kfd, const char *id, const char *cure)
{
    kfd.path = "/dev/kfd";
    struct machine machine = {.user = "learner", .driver_loaded = true, .kfd = kfd};
    struct findings findings = {NULL, 0};
    diagnose_driver(&findings, &machine);
    assert_int_equal(findings.count, 1);
    assert_string_equal(first_problem(&findings)->id, id);
    assert_non_null(strstr(first_problem(&findings)->cure, cure));
    free(findings.items);
}

static void each_way_that_kfd_fails_has_its_cure(void **state)
{
    (void)state;
    struct device_node denied = {.error = EACCES};
    assert_kfd_diagnosis(denied, "group-not-mapped", "--group-add keep-groups");
    denied.group = "render";
    assert_kfd_diagnosis(denied, "node-mode", "chmod g+rw /dev/kfd");
    denied.group_may_use = true;
    assert_kfd_diagnosis(denied, "not-in-group", "sudo usermod -aG render learner");
    denied.user_is_listed = true;
    assert_kfd_diagnosis(denied, "stale-login", "newgrp render");

    assert_kfd_diagnosis((struct device_node){.error = ENOMEM}, "gpu-too-old", "dmesg");
    assert_kfd_diagnosis((struct device_node){.error = EPERM}, "device-not-passed", "--device");
    assert_kfd_diagnosis((struct device_node){.error = EIO}, "node-error", "dmesg");
}

static void code_fits_as_the_runtime_decides(void **state)
{
    (void)state;
    assert_true(code_fits("gfx90a", "gfx90a:sramecc+:xnack-"));
    assert_true(code_fits("gfx90a:xnack-", "gfx90a:sramecc+:xnack-"));
    assert_false(code_fits("gfx90a:xnack+", "gfx90a:sramecc+:xnack-"));
    assert_false(code_fits("gfx90a:sramecc+:xnack-", "gfx90a:xnack-"));
    assert_false(code_fits("gfx103", "gfx1030"));
    assert_false(code_fits("gfx1030", "gfx1031"));
    assert_true(code_fits("sm_90", "sm_100"));
    assert_false(code_fits("sm_100", "sm_90"));
}

static void only_equivalent_processors_stand_in(void **state)
{
    (void)state;
    assert_true(executes_code_of("gfx1031", "gfx1030"));
    assert_true(executes_code_of("gfx90c", "gfx900"));
    assert_true(executes_code_of("gfx1012", "gfx1010"));
    assert_false(executes_code_of("gfx1010", "gfx1012"));
    assert_false(executes_code_of("gfx1010", "gfx1030"));
    assert_false(executes_code_of("gfx90c", "gfx90a"));
    assert_false(executes_code_of("gfx1103", "gfx1100"));
}

static void versions_and_processors_convert_both_ways(void **state)
{
    (void)state;
    assert_string_equal(version_of_processor("gfx90a"), "9.0.10");
    assert_null(processor_of_version("10.3"));
    assert_null(processor_of_version("10.3.0x"));
    srand48(1);
    for (int i = 0; i < 200; i++) {
        char *version = format("%ld.%ld.%ld", 7 + lrand48() % 6, lrand48() % 16, lrand48() % 16);
        assert_string_equal(version_of_processor(processor_of_version(version)), version);
    }
}

static void one_wrong_letter_suggests_the_sample_meant(void **state)
{
    (void)state;
    srand48(1);
    for (const struct catalog_entry *meant = catalog; meant->name; meant++) {
        char *typed = format("%s", meant->name);
        typed[lrand48() % (long)strlen(typed)] = '?';
        struct suggestion nearest = {.typed = typed};
        for (const struct catalog_entry *sample = catalog; sample->name; sample++)
            consider_suggesting(&nearest, sample->name);
        assert_string_equal(nearest.name, meant->name);
        free(typed);
    }
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(each_way_that_kfd_fails_has_its_cure),
        cmocka_unit_test(code_fits_as_the_runtime_decides),
        cmocka_unit_test(only_equivalent_processors_stand_in),
        cmocka_unit_test(versions_and_processors_convert_both_ways),
        cmocka_unit_test(one_wrong_letter_suggests_the_sample_meant),
    };
    cmocka_set_message_output(CM_OUTPUT_TAP);
    return cmocka_run_group_tests(tests, NULL, NULL) != 0;
}
