/* <linux/kfd_ioctl.h> includes <drm/drm.h>, which Debian 12 has only as libdrm's <drm.h>. */
#include <drm.h>
