# Assumes the properties instead of asking.
s/HIP_CHECK\(hipGetDeviceProperties\(&gpu, device\)\)/gpu = (hipDeviceProp_t){.warpSize = 16, .maxThreadsPerBlock = 64}/
