# The name is mangled.
s/^extern "C" __global__/__global__/
