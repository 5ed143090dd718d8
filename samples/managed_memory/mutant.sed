# Needs hip-sim: some GPUs can reach any memory of the host.
s/hipError_t error = hipMallocManaged.*/nodes = malloc(bytes); hipError_t error = hipSuccess;/
