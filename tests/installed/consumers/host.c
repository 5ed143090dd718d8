#include "use-host.h"

int main(void)
{
    use_host_library();
    puts("PASSED!");
    return 0;
}
