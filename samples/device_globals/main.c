#include <stdlib.h>

#include "accounts.h"
#include "sample.h"

hipError_t launch_deposit(const int *amounts);
hipError_t set_fee(int value);
hipError_t read_balances(int *values);
hipError_t locate_balances(void **address);

/* The host keeps books of its own, to compare with. */
static void deposit_and_check(int *books, int fee, const char *description)
{
    int *host_amounts = seeded_ints(ACCOUNTS, 10, 1000);
    int *device_amounts = copy_to_device(host_amounts, ACCOUNTS * sizeof(int));
    int *balances = host_buffer(ACCOUNTS * sizeof(int));

    HIP_CHECK(launch_deposit(device_amounts));
    HIP_CHECK(read_balances(balances));

    for (int i = 0; i < ACCOUNTS; i++)
        books[i] += host_amounts[i] - fee;
    expect_ints(balances, books, ACCOUNTS, "%s", description);

    HIP_CHECK(hipFree(device_amounts));
    free(balances);
    free(host_amounts);
}

int main(int argc, char **argv)
{
    sample_start(argc, argv, &(struct sample){.purpose = "Keeps state in __device__ variables."});

    int books[ACCOUNTS] = {0};
    deposit_and_check(books, 3, "the variables start with their initial values");
    deposit_and_check(books, 3, "they keep their values between launches");

    HIP_CHECK(set_fee(7));
    deposit_and_check(books, 7, "the host can set them");

    void *device_balances;
    HIP_CHECK(locate_balances(&device_balances));
    expect_device_ints(device_balances, books, ACCOUNTS, "their address is a device pointer");
    return sample_finish();
}
