#include "sample.h"

hipError_t launch_transpose(float *output, const float *input, size_t rows, size_t cols,
                            unsigned tile_side);

/* Larger matrices get larger tiles, from the same kernel. */
static hipError_t launch_fitted(float *output, const float *input, size_t rows, size_t cols)
{
    unsigned tile_side = rows > 16 && cols > 16 ? 32 : 16;
    return launch_transpose(output, input, rows, cols, tile_side);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Transposes through shared memory sized at launch.",
                                  .shape = {16, 16}});
    for (struct shape shape; sample_next_shape(&shape);)
        check_transpose(launch_fitted, shape);
    return sample_finish();
}
