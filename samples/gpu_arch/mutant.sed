# No GPU gets its own version. For those that have none, the portable one is misnamed.
s/^#define METHOD "plain C"/#define METHOD "none"/
s/^#(el)?if defined\(__(gfx906|CUDA_ARCH)__\).*/#\1if 0/
