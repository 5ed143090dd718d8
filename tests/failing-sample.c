/* Tests the checks themselves: 255 wrong numbers and a NaN. */
#include <math.h>

#include "sample.h"

enum {
    RIGHT = 3,
    COUNT = RIGHT + 255
};

int main(void)
{
    int actual[COUNT], expected[COUNT];
    for (int i = 0; i < COUNT; i++) {
        expected[i] = i;
        actual[i] = i < RIGHT ? i : -i;
    }
    expect_ints(actual, expected, COUNT, "ints");
    expect_floats((float[]){1, NAN}, (float[]){1, 2}, 2, "floats # TODO");
    return sample_finish();
}
