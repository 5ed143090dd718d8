/* Counts a sample's errors, and ends it. */
#include <stdio.h>
#include <stdlib.h>

#include "sample.h"

static size_t total_errors;

void expect_no_errors(size_t errors, const char *format, ...)
{
    FORMAT_TEXT(description, format);
    tap_result(errors == 0, description);
    total_errors += errors;
}

void expect(bool holds, const char *format, ...)
{
    FORMAT_TEXT(description, format);
    expect_no_errors(holds ? 0 : 1, "%s", description);
}

/* Which of these a GPU that was not built for gives depends on the call and on the runtime. */
static bool means_no_code(hipError_t error)
{
    return error == hipErrorNoBinaryForGpu || error == hipErrorInvalidDeviceFunction ||
           error == hipErrorInvalidKernelFile;
}

void check_hip_call(hipError_t error, const char *call, const char *file, int line)
{
    if (means_no_code(error) && tap_result_count() == 0)
        sample_skip("no usable GPU: this program has no code for it; see hip-samples doctor");
    if (error != hipSuccess)
        sample_fail("%s:%d: %s gave %s", file, line, call, hipGetErrorName(error));
}

int sample_finish(void)
{
    if (tap_result_count() == 0)
        expect(false, "the sample checked something");
    tap_plan();
    if (total_errors > 0) {
        tap_comment("FAILED: %zu errors", total_errors);
        return STATUS_FAILED;
    }
    tap_comment("PASSED!");
    return STATUS_PASSED;
}

void sample_skip(const char *format, ...)
{
    FORMAT_TEXT(reason, format);
    if (tap_result_count() > 0)
        sample_fail("%s", reason);
    tap_skip_all(reason);
    exit(STATUS_SKIPPED);
}

void sample_fail(const char *format, ...)
{
    FORMAT_TEXT(cause, format);
    expect(false, "%s", cause);
    exit(sample_finish());
}
