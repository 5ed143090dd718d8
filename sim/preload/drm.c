/* The few calls into libdrm by which the thunk learns a GPU's name and family. */
#include <amdgpu.h>
#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <unistd.h>
#include <xf86drm.h>

#include "preload/preload.h"

struct amdgpu_device {
    const struct gpu *gpu;
    int descriptor;
};

EXPORT int drmOpenRender(int minor)
{
    return device_open(minor, O_CLOEXEC);
}

/* The thunk closes its descriptor and goes on with ours. */
EXPORT int amdgpu_device_initialize(int fd, uint32_t *major_version, uint32_t *minor_version,
                                    amdgpu_device_handle *device_handle)
{
    const struct gpu *gpu = core()->gpu(device_minor(fd));
    if (!gpu)
        return -ENODEV;
    struct amdgpu_device *device = malloc(sizeof *device);
    if (!device)
        return -ENOMEM;
    *device = (struct amdgpu_device){gpu, fcntl(fd, F_DUPFD_CLOEXEC, 0)};
    *major_version = 3;
    *minor_version = 49;
    *device_handle = device;
    return 0;
}

EXPORT int amdgpu_device_deinitialize(amdgpu_device_handle device_handle)
{
    close(device_handle->descriptor);
    free(device_handle);
    return 0;
}

EXPORT int amdgpu_device_get_fd(amdgpu_device_handle device_handle)
{
    return device_handle->descriptor;
}

EXPORT const char *amdgpu_get_marketing_name(amdgpu_device_handle dev)
{
    return dev->gpu->name;
}

EXPORT int amdgpu_query_gpu_info(amdgpu_device_handle dev, struct amdgpu_gpu_info *info)
{
    *info = (struct amdgpu_gpu_info){.family_id = dev->gpu->target.generation->drm_family,
                                     .gpu_counter_freq = 100000 /* kHz */};
    return 0;
}
