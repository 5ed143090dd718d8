#include "../gpu-test.h"

void test_math(), test_lanes(), test_memory(), test_flow();

int main(int argc, char **argv)
{
    start_test(argc, argv, "Tests what random functions do not reach.");
    test_math();
    test_lanes();
    test_memory();
    test_flow();
    return sample_finish();
}
