#include <stdlib.h>

#include "sample.h"

hipError_t launch_read_corners(float *output, hipTextureObject_t image, size_t rows, size_t cols);

/* An array is memory in a layout of the GPU's choosing, where neighbours in 2-D lie close. */
static hipArray_t copy_to_array(const float *pixels, struct shape shape)
{
    hipChannelFormatDesc one_float = {.x = 32, .f = hipChannelFormatKindFloat};
    size_t row_bytes = shape.cols * sizeof(float);
    hipArray_t array;
    HIP_CHECK(hipMallocArray(&array, &one_float, shape.cols, shape.rows, hipArrayDefault));
    HIP_CHECK(hipMemcpy2DToArray(array, 0, 0, pixels, row_bytes, row_bytes, shape.rows,
                                 hipMemcpyHostToDevice));
    return array;
}

/* A texture object says which memory to read, and how. */
static hipTextureObject_t create_texture(hipArray_t array)
{
    hipResourceDesc memory = {.resType = hipResourceTypeArray, .res.array.array = array};
    hipTextureDesc reading = {
        .addressMode = {hipAddressModeClamp, hipAddressModeClamp},
        .filterMode = hipFilterModeLinear,
        .readMode = hipReadModeElementType,
    };
    hipTextureObject_t texture;
    HIP_CHECK(hipCreateTextureObject(&texture, &memory, &reading, NULL));
    return texture;
}

/* What the texture unit does: the mean of four pixels, with the edge repeated outwards. */
static float *corners_on_host(const float *pixels, struct shape shape)
{
    float *corners = host_buffer(matrix_bytes(shape));
    for (size_t row = 0; row < shape.rows; row++) {
        const float *below = pixels + row * shape.cols;
        const float *above = row > 0 ? below - shape.cols : below;
        for (size_t col = 0; col < shape.cols; col++) {
            size_t left = col > 0 ? col - 1 : 0;
            corners[row * shape.cols + col] =
                (above[left] + above[col] + below[left] + below[col]) / 4;
        }
    }
    return corners;
}

static void filter_on_gpu(struct shape shape)
{
    size_t count = shape.rows * shape.cols;
    float *pixels = seeded_floats(count, 0, 255);
    float *device_output = device_buffer(matrix_bytes(shape));
    hipArray_t array = copy_to_array(pixels, shape);
    hipTextureObject_t texture = create_texture(array);

    HIP_CHECK(launch_read_corners(device_output, texture, shape.rows, shape.cols));

    float *expected = corners_on_host(pixels, shape);
    expect_device_floats(device_output, expected, count, "filters %zux%zu", shape.rows, shape.cols);

    HIP_CHECK(hipDestroyTextureObject(texture));
    HIP_CHECK(hipFreeArray(array));
    HIP_CHECK(hipFree(device_output));
    free(expected);
    free(pixels);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv,
                 &(struct sample){.purpose = "Reads between an image's pixels through a texture.",
                                  .shape = {256, 256}});
    int device, has_textures;
    HIP_CHECK(hipGetDevice(&device));
    HIP_CHECK(hipDeviceGetAttribute(&has_textures, hipDeviceAttributeImageSupport, device));
    if (!has_textures)
        sample_skip("this GPU has no textures");

    const int *largest = sample_device()->maxTexture2D;
    for (struct shape shape; sample_next_shape(&shape);) {
        if (shape.cols > (size_t)largest[0] || shape.rows > (size_t)largest[1])
            sample_skip("this GPU's largest texture is %dx%d", largest[1], largest[0]);
        if (shape.rows > 0 && shape.cols > 0)
            filter_on_gpu(shape);
        else if (sample_at_first_size())
            sample_skip("a texture cannot be empty");
    }
    return sample_finish();
}
