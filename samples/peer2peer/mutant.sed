# Nothing is copied between the GPUs.
/hipMemcpyPeer/d
