#include "use-device.h"

int main(void)
{
    use_device_archive();
    puts("PASSED!");
    return 0;
}
