/*
 * Transposes a matrix on the GPU from plain C. No GPU compiler is needed:
 *
 *     cc transpose.c $(pkg-config --cflags --libs hip-samples) -o transpose
 *
 * Run ./transpose, or `hip-sim ./transpose` if there is no GPU.
 */
#include <hip-samples/hip-samples.h>
#include <hip/hip_runtime_api.h>
#include <stdio.h>
#include <stdlib.h>

enum {
    ROWS = 37,
    COLS = 101
};

static void check(hipError_t error, const char *what)
{
    if (error != hipSuccess) {
        fprintf(stderr, "cannot %s: %s; try `hip-samples doctor`\n", what, hipGetErrorName(error));
        exit(EXIT_FAILURE);
    }
}

int main(void)
{
    static int input[ROWS][COLS], output[COLS][ROWS];
    for (int row = 0; row < ROWS; row++)
        for (int col = 0; col < COLS; col++)
            input[row][col] = row * COLS + col + 1;

    void *device_input, *device_output;
    check(hipMalloc(&device_input, sizeof input), "allocate on the GPU");
    check(hipMalloc(&device_output, sizeof output), "allocate on the GPU");
    check(hipMemcpy(device_input, input, sizeof input, hipMemcpyHostToDevice), "copy in");

    hips_status status =
        hips_transpose(device_output, device_input, ROWS, COLS, sizeof(int), 1, NULL);
    if (status != HIPS_SUCCESS) {
        fprintf(stderr, "cannot transpose: %s\n", hips_strerror(status));
        return EXIT_FAILURE;
    }

    check(hipMemcpy(output, device_output, sizeof output, hipMemcpyDeviceToHost), "copy out");
    check(hipFree(device_input), "free");
    check(hipFree(device_output), "free");

    int errors = 0;
    for (int row = 0; row < ROWS; row++)
        for (int col = 0; col < COLS; col++)
            errors += output[col][row] != input[row][col];
    puts(errors ? "FAILED" : "PASSED!");
    return errors ? EXIT_FAILURE : EXIT_SUCCESS;
}
