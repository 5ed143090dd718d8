## The Makefile that is installed with each sample, for `hip-samples copy` to hand out.
## A line marked @FEATURE@ is kept only for samples that use that feature in the catalog,
## one marked @sim@ only if hip-sim was built, and one marked @nvidia@ only on that platform.
# `make` builds the sample and `make run` runs it. Try `make run ARGS=--help`.

PROGRAM = @name@

PKG_CONFIG = PKG_CONFIG_PATH='@pkgconfigdir@' pkg-config
HIPCC := $(shell $(PKG_CONFIG) --variable=hipcc hip-samples)
# Naming only your own GPU, as `hip-samples doctor` shows it, makes the build quicker.
OFFLOAD_ARCH := $(shell $(PKG_CONFIG) --variable=offload_arch hip-samples)
HIP = $(HIPCC) $(addprefix --offload-arch=,$(OFFLOAD_ARCH))

CFLAGS = -O2 -g -Wall -Wextra
HIPFLAGS = -O3 -std=c++17
@nvidia@# With these, the launchers need no C++ library, and cc can link them.
@nvidia@HIPFLAGS += -Xcompiler=-fno-threadsafe-statics,-fno-exceptions
INCLUDES := -Icommon -Isupport $(shell $(PKG_CONFIG) --cflags hip-samples)
LINKER = $(CC)
LIBS = @HIP_LIBS@ -ldl -lm
@host-library@LIBS := $(shell $(PKG_CONFIG) --libs hip-samples-static) $(LIBS)
@device-library@LIBS := $(shell $(PKG_CONFIG) --libs hip-samples-device) $(LIBS)
@hiprtc@LIBS += @HIPRTC_LIBS@
@rdc@
@rdc@# Relocatable device code: device code is linked across files, which only hipcc can do.
@rdc@RDC = @HIP_RDC_FLAGS@
@rdc@LINKER = $(HIP) @HIP_RDC_LDFLAGS@

OBJECTS = $(addsuffix .o,$(basename $(wildcard *.c *.hip common/*.c support/*.c)))
HEADERS = $(wildcard *.h common/*.h support/*.h)
@code-object@
@code-object@# The kernel is not linked in the usual way. build.mk shows how it becomes a code object.
@code-object@OBJECTS := $(filter-out kernel.o,$(OBJECTS)) kernel.co.o
@code-object@DEVICE_COMPILE = $(HIPCC) $(INCLUDES) $(CPPFLAGS) $(HIPFLAGS)
@code-object@GENCO = @genco@ $(addprefix --offload-arch=,$(OFFLOAD_ARCH))
@code-object@LLVM_BIN = @hip_clang_bindir@
@code-object@.DEFAULT_GOAL = $(PROGRAM)
@code-object@include common/code-object.mk build.mk
@code-object@# Keep each step's file, to be read or edited.
@code-object@.SECONDARY: $(generated)

$(PROGRAM): $(OBJECTS)
	$(LINKER) $(LDFLAGS) -o $@ $(OBJECTS) $(LIBS)

%.o: %.c $(HEADERS)
	$(CC) $(INCLUDES) $(CPPFLAGS) $(CFLAGS) -c -o $@ $<

%.o: %.hip $(HEADERS)
	$(HIP) $(INCLUDES) $(CPPFLAGS) $(HIPFLAGS) $(RDC) -c -o $@ $<

@sim@# Status 77 means that no GPU could run it.
@sim@OR_SIMULATE = || { test $$? = 77 && '@bindir@/hip-sim' --check --count 2 ./$(PROGRAM) $(ARGS); }
run: $(PROGRAM)
	@./$(PROGRAM) $(ARGS) $(OR_SIMULATE)

clean:
	rm -f $(PROGRAM) $(OBJECTS) $(generated)

.PHONY: run clean
.DELETE_ON_ERROR:
