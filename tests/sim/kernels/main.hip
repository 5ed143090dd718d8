#include "../gpu-test.h"

void test_math(), test_lanes(), test_memory(), test_flow(), test_tearing();

int main(int argc, char **argv)
{
    start_test(argc, argv, "Tests what random functions do not reach.");
    test_math();
    test_lanes();
    test_memory();
    test_flow();
    test_tearing();
    return sample_finish();
}
