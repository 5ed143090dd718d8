# Precompiles <hip/hip_runtime.h>. Parsing it is three quarters of the cost of a small .hip
# file, and is otherwise paid once per file and target.
#
# clang picks from a folder the header that matches its pass. The folder is named after the
# flags, because a header is only valid for the flags that it was made with.

pch_root := .pch/$(firstword $(shell echo $(HIP_COMMAND) $(HIP_COMPILE_FLAGS) | cksum))

# A colon, as in gfx90a:xnack-, cannot stand in a make target.
pch_passes := host $(subst :,@,$(HIP_OFFLOAD_ARCH))
plain_pchs := $(addprefix $(pch_root)/plain/,$(pch_passes))
rdc_pchs := $(addprefix $(pch_root)/rdc/,$(pch_passes))

$(plain_hip_objects): private OBJECT_HIPFLAGS += -include-pch $(pch_root)/plain
$(plain_hip_objects): | $(plain_pchs)
$(rdc_hip_objects): private OBJECT_HIPFLAGS += -include-pch $(pch_root)/rdc
$(rdc_hip_objects): | $(rdc_pchs)
$(rdc_pchs): private OBJECT_HIPFLAGS = $(HIP_RDC_FLAGS)

# The host pass lists the dependencies of all: newer clangs list none in a device pass.
pch_host_flags = --cuda-host-only $(firstword $(HIP_ARCH_FLAGS)) -MD -MP \
	-MT '$(addprefix $(@D)/,$(pch_passes))' -MF $(hip_depdir)/$(subst /,-,$(@:.%=%)).d
pch_device_flags = --cuda-device-only -emit-llvm --offload-arch=$(subst @,:,$(@F))
pch_pass_flags = $(if $(filter host,$(@F)),$(pch_host_flags),$(pch_device_flags))

# Templates that the header uses are instantiated here, and not again for each file.
$(plain_pchs) $(rdc_pchs): $(pch_root)/runtime.h
	$(HIP_V)$(MKDIR_P) $(@D) $(hip_depdir) && \
	$(HIPCC) $(HIP_TOOL_FLAGS) $(pch_pass_flags) $(HIP_COMPILE_FLAGS) \
	-x hip -Xclang -emit-pch -fpch-instantiate-templates -c -o $@ $<

$(pch_root)/runtime.h:
	$(AM_V_at)$(MKDIR_P) $(@D) && echo '#include <hip/hip_runtime.h>' >$@

# Dependency files name that header by its absolute path, and outlive it after `make clean`.
/%/runtime.h: ;
