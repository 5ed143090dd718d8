/* Asks the driver for the runtime's longest wait. With no event, only a timeout can end it. */
#include <fcntl.h>
#include <linux/kfd_ioctl.h>
#include <stdint.h>
#include <sys/ioctl.h>

int main(void)
{
    struct kfd_ioctl_wait_events_args wait = {.timeout = UINT32_MAX - 1};
    return ioctl(open("/dev/kfd", O_RDWR), AMDKFD_IOC_WAIT_EVENTS, &wait) != 0 ||
           wait.wait_result != KFD_IOC_WAIT_RESULT_TIMEOUT;
}
