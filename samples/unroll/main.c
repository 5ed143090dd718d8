#include "sample.h"

hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols);

int main(int argc, char **argv)
{
    sample_start(
        argc, argv,
        &(struct sample){.purpose = "Transposes a matrix with an unrolled loop.", .shape = {4, 4}});
    for (struct shape shape; sample_next_shape(&shape);)
        check_transpose(launch_transpose, shape);
    return sample_finish();
}
