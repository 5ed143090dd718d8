# transpose uses the host library and needs only cc. lookup has a kernel that uses the device
# archive, so hipcc compiles that kernel and links the program.

PKG_CONFIG ?= pkg-config
# Naming only your own GPU makes the build quicker: make OFFLOAD_ARCH=gfx1030
OFFLOAD_ARCH := $(shell $(PKG_CONFIG) --variable=offload_arch hip-samples)
HIP := $(shell $(PKG_CONFIG) --variable=hipcc hip-samples) $(OFFLOAD_ARCH:%=--offload-arch=%)

all: transpose lookup

transpose: transpose.o
	$(CC) $(LDFLAGS) -o $@ $^ $(shell $(PKG_CONFIG) --libs hip-samples)

lookup: lookup.o kernel.o
	$(HIP) $(LDFLAGS) -o $@ $^ $(shell $(PKG_CONFIG) --libs hip-samples-device)

lookup.o kernel.o: kernel.h

%.o: %.c
	$(CC) $(shell $(PKG_CONFIG) --cflags hip-samples) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

%.o: %.hip
	$(HIP) $(shell $(PKG_CONFIG) --cflags hip-samples-device) $(CPPFLAGS) $(HIPFLAGS) -c -o $@ $<

clean:
	rm -f transpose lookup *.o

.PHONY: all clean
