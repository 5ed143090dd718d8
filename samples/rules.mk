# Builds and installs the samples in the catalog: bin/NAME from every .c and .hip in samples/NAME.

# What a sample's build.mk may use.
DEVICE_COMPILE = $(HIPCC) $(HIP_TOOL_FLAGS) $(HIP_COMPILE_FLAGS) $(HIP_SOURCE_FLAGS)
GENCO = $(genco) $(HIP_ARCH_FLAGS)
OFFLOAD_ARCH = $(HIP_OFFLOAD_ARCH)
LLVM_BIN = $(hip_clang_bindir)
include $(srcdir)/samples/common/code-object.mk

# Each of these takes a sample's name.
if_uses = $(if $(filter $2,$(call uses,$1)),$3,$4)
linked_objects = $(call sample_objects,$1,c) \
	$(call if_uses,$1,code-object,samples/$1/kernel.co.o,$(call sample_objects,$1,hip))
sample_archives = $(call if_uses,$1,host-library,lib/libhip-samples.a) \
	$(call if_uses,$1,device-library,lib/libhip-samples-device.a) samples/libsample.a
sample_linker = $(call if_uses,$1,rdc,$(HIP_RDC_LINK),\
	$(call if_uses,$1,both-linkers,$(HIP_LINK),$(c_linker)))
# hipcc takes an archive of rdc only through -l.
link_inputs = $(patsubst lib/libhip-samples-device.a,-Llib -lhip-samples-device,$^) \
	$(HIP_LIBS) $(call if_uses,$1,hiprtc,$(HIPRTC_LIBS)) -ldl -lm $(LIBS)

c_linker = $(CCLD) $(AM_CFLAGS) $(CFLAGS) $(AM_LDFLAGS) $(LDFLAGS) -o $@

# $(call program_rules,NAME,ROOT,PROGRAM) builds PROGRAM from the sample's sources in ROOT/NAME.
define program_rules
$(patsubst samples/%,$2/%,$(call sample_objects,$1,c)): %.o: %.c
	$$(AM_V_CC)$$(MKDIR_P) $$(@D) $$(hip_depdir) && \
	$$(COMPILE) -MD -MP -MF $$(hip_depfile) -c -o $$@ $$<

$3: $(patsubst samples/%,$2/%,$(call linked_objects,$1)) $(call sample_archives,$1)
	$$(AM_V_CCLD)$$(MKDIR_P) $$(@D) && $$(call sample_linker,$1) $$(call link_inputs,$1)

ifneq ($(filter $1,$(code_object_samples)),)
here := $2/$1/
include $(srcdir)/samples/$1/build.mk
# Making main.o makes the folder.
$$(filter $$(here)%,$$(generated)): | $$(here)main.o
$(if $(AM_V_at),.SILENT: $$(generated))
endif
endef

define sample_rules
.PHONY: $1
$1: $(filter bin/$1 bin/$1-cc,$(sample_programs))

$(call program_rules,$1,samples,bin/$1)

bin/$1-cc: $(call linked_objects,$1) $(call sample_archives,$1)
	$$(AM_V_CCLD)$$(MKDIR_P) $$(@D) && $$(c_linker) $$(call link_inputs,$1)
endef
generated :=
$(foreach name,$(samples),$(eval $(call sample_rules,$(name))))
# So that DEVICE_COMPILE, too, gets the precompiled header.
plain_hip_objects += $(generated)

.PHONY: install-sample-programs install-sample-sources uninstall-samples

install-sample-programs: $(sample_programs)
	$(MKDIR_P) '$(DESTDIR)$(pkglibexecdir)'
	$(INSTALL_PROGRAM_ENV) $(INSTALL_PROGRAM) $^ '$(DESTDIR)$(pkglibexecdir)'

# The Makefile for a sample outside this tree keeps the lines marked with what the sample uses.
standalone_makefile = $(call substitute,name bindir pkgconfigdir \
	HIP_LIBS HIPRTC_LIBS HIP_RDC_FLAGS HIP_RDC_LDFLAGS genco hip_clang_bindir) \
	$(patsubst %,-e 's/^@%@//',$(call uses,$(name)) $(built_features) $(built_platform)) \
	-e '/^@[a-z-]*@/d' -e '/^\#\#/d' \
	$(srcdir)/samples/standalone.mk

define install_sample_source
	$(AM_V_at)$(MKDIR_P) '$(DESTDIR)$(sampledir)/$(name)'
	$(AM_V_at)$(INSTALL_DATA) $(call sample_files,$(name)) '$(DESTDIR)$(sampledir)/$(name)'
	$(AM_V_at)$(standalone_makefile) >'$(DESTDIR)$(sampledir)/$(name)/Makefile'
	$(AM_V_at)chmod 644 '$(DESTDIR)$(sampledir)/$(name)/Makefile'

endef

# A copy's Makefile builds every source in these two folders, so none may stay from another release.
install-sample-sources:
	$(MKDIR_P) '$(DESTDIR)$(sampledir)/common' '$(DESTDIR)$(sampledir)/support'
	cd '$(DESTDIR)$(sampledir)' && rm -f common/*.[ch] support/*.[ch]
	$(INSTALL_DATA) $(support_libsupport_a_SOURCES:%=$(srcdir)/%) '$(DESTDIR)$(sampledir)/support'
	$(INSTALL_DATA) $(call sample_files,common) '$(DESTDIR)$(sampledir)/common'
	$(foreach name,$(samples),$(install_sample_source))

installed_sample_sources = $(samples:%=%/Makefile) $(support_libsupport_a_SOURCES) \
	$(patsubst $(srcdir)/samples/%,%,$(foreach name,common $(samples),$(call sample_files,$(name))))

uninstall-samples:
	test ! -d '$(DESTDIR)$(pkglibexecdir)' || \
	{ cd '$(DESTDIR)$(pkglibexecdir)' && rm -f $(notdir $(sample_programs)); }
	test ! -d '$(DESTDIR)$(sampledir)' || \
	{ cd '$(DESTDIR)$(sampledir)' && rm -f $(installed_sample_sources) && \
	  find . -mindepth 1 -type d -empty -delete; }
