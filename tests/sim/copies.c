/* A correct program, for the tests to build with a sanitizer: it copies to the GPU and back. */
#include <hip/hip_runtime_api.h>
#include <string.h>

enum {
    BYTES = 1 << 20,
};

int main(void)
{
    static char sent[BYTES], received[BYTES];
    void *device;
    if (hipMalloc(&device, BYTES) != hipSuccess)
        return 3;
    for (int round = 1; round < 4; round++) {
        memset(sent, round, BYTES);
        if (hipMemcpy(device, sent, BYTES, hipMemcpyHostToDevice) != hipSuccess ||
            hipMemcpy(received, device, BYTES, hipMemcpyDeviceToHost) != hipSuccess ||
            memcmp(sent, received, BYTES) != 0)
            return 4;
    }
    return hipFree(device) != hipSuccess;
}
