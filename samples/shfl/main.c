#include "sample.h"

hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols,
                            unsigned wave_size);

static hipError_t launch_in_waves(float *output, const float *input, size_t rows, size_t cols)
{
    /* A wave has 32 or 64 lanes, depending on the GPU. The host must ask. */
    return launch_transpose(output, input, rows, cols, sample_device()->warpSize);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Transposes a matrix by shuffling within waves.",
                                  .shape = {4, 4}});
    for (struct shape shape; sample_next_shape(&shape);)
        check_transpose(launch_in_waves, shape);
    return sample_finish();
}
