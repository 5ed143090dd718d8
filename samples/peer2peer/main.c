#include <stdlib.h>

#include "sample.h"

hipError_t launch_negate(int *output, const int *input, size_t count);

static int find_peer(int home)
{
    int count;
    HIP_CHECK(hipGetDeviceCount(&count));
    if (count < 2)
        sample_skip("there is no second GPU; hip-sim --count 2 simulates one");
    for (int peer = 0; peer < count; peer++) {
        int reachable = 0;
        if (peer != home)
            HIP_CHECK(hipDeviceCanAccessPeer(&reachable, home, peer));
        if (reachable)
            return peer;
    }
    sample_skip("GPU %d has no peer access to any other", home);
}

static void fetch_from_peer(int home, int peer, size_t count)
{
    size_t bytes = count * sizeof(int);
    int *expected = numbered_ints(count);

    /* Memory is allocated on the current GPU, and kernels run there. */
    HIP_CHECK(hipSetDevice(peer));
    int *peer_input = copy_to_device(expected, bytes);
    HIP_CHECK(hipSetDevice(home));
    int *home_copy = device_buffer(bytes);
    int *home_negated = device_buffer(bytes);

    HIP_CHECK(hipMemcpyPeer(home_copy, home, peer_input, peer, bytes));
    HIP_CHECK(launch_negate(home_negated, peer_input, count));

    expect_device_ints(home_copy, expected, count, "copies %zu numbers from GPU %d to GPU %d",
                       count, peer, home);

    for (size_t i = 0; i < count; i++)
        expected[i] = -expected[i];
    expect_device_ints(home_negated, expected, count, "a kernel on GPU %d reads %zu from GPU %d",
                       home, count, peer);

    HIP_CHECK(hipFree(home_negated));
    HIP_CHECK(hipFree(home_copy));
    HIP_CHECK(hipFree(peer_input));
    free(expected);
}

int main(int argc, char **argv)
{
    sample_start(
        argc, argv,
        &(struct sample){.purpose = "Reaches one GPU's memory from another.", .count = 65536});
    int home;
    HIP_CHECK(hipGetDevice(&home));
    int peer = find_peer(home);

    /* This works one way: the current GPU may now reach into the peer. */
    HIP_CHECK(hipDeviceEnablePeerAccess(peer, 0));
    for (size_t count; sample_next_count(&count);)
        fetch_from_peer(home, peer, count);
    HIP_CHECK(hipDeviceDisablePeerAccess(peer));
    return sample_finish();
}
