# Builds and installs the samples in the catalog: bin/NAME from every .c and .hip in samples/NAME.

$(call sample_objects,$(samples),c): %.o: %.c
	$(AM_V_CC)$(MKDIR_P) $(@D) $(hip_depdir) && $(COMPILE) -MD -MP -MF $(hip_depfile) -c -o $@ $<

# Each of these takes a sample's name.
sample_archives = $(if $(filter host-library,$(call uses,$1)),lib/libhip-samples.a) \
	$(if $(filter device-library,$(call uses,$1)),lib/libhip-samples-device.a) samples/libsample.a
sample_inputs = $(call sample_objects,$1,c) $(call sample_objects,$1,hip) $(call sample_archives,$1)
sample_linker = $(if $(filter rdc,$(call uses,$1)),$(HIP_RDC_LINK),\
	$(if $(filter both-linkers,$(call uses,$1)),$(HIP_LINK),$(c_linker)))

c_linker = $(CCLD) $(AM_CFLAGS) $(CFLAGS) $(AM_LDFLAGS) $(LDFLAGS) -o $@

# hipcc takes an archive of rdc only through -l.
link_inputs = $(patsubst lib/libhip-samples-device.a,-Llib -lhip-samples-device,\
	$(filter %.o %.a,$^)) $(HIP_LIBS) -lm $(LIBS)

define sample_rules
.PHONY: $1
$1: $(filter bin/$1 bin/$1-cc,$(sample_programs))

bin/$1: $(call sample_inputs,$1)
	$$(AM_V_CCLD)$$(MKDIR_P) $$(@D) && $$(call sample_linker,$1) $$(link_inputs)

bin/$1-cc: $(call sample_inputs,$1)
	$$(AM_V_CCLD)$$(MKDIR_P) $$(@D) && $$(c_linker) $$(link_inputs)
endef
$(foreach name,$(samples),$(eval $(call sample_rules,$(name))))

.PHONY: install-sample-programs install-sample-sources uninstall-samples
sampledir = $(pkgdatadir)/samples

install-sample-programs: $(sample_programs)
	$(MKDIR_P) '$(DESTDIR)$(pkglibexecdir)'
	$(INSTALL_PROGRAM_ENV) $(INSTALL_PROGRAM) $^ '$(DESTDIR)$(pkglibexecdir)'

# The Makefile for a sample outside this tree keeps the lines marked with what the sample uses.
standalone_makefile = $(call substitute,name bindir pkgconfigdir \
	HIP_LIBS HIP_RDC_FLAGS HIP_RDC_LDFLAGS) \
	$(patsubst %,-e 's/^@%@//',$(call uses,$(name)) $(built_features)) \
	-e '/^@[a-z-]*@/d' -e '/^\#\#/d' \
	$(srcdir)/samples/standalone.mk

define install_sample_source
	$(AM_V_at)$(MKDIR_P) '$(DESTDIR)$(sampledir)/$(name)'
	$(AM_V_at)$(INSTALL_DATA) $(call sample_files,$(name)) '$(DESTDIR)$(sampledir)/$(name)'
	$(AM_V_at)$(standalone_makefile) >'$(DESTDIR)$(sampledir)/$(name)/Makefile'
	$(AM_V_at)chmod 644 '$(DESTDIR)$(sampledir)/$(name)/Makefile'

endef

install-sample-sources:
	$(MKDIR_P) '$(DESTDIR)$(sampledir)/common'
	$(INSTALL_DATA) $(call sample_files,common) '$(DESTDIR)$(sampledir)/common'
	$(foreach name,$(samples),$(install_sample_source))

installed_sample_sources = $(samples:%=%/Makefile) \
	$(patsubst $(srcdir)/samples/%,%,$(foreach name,common $(samples),$(call sample_files,$(name))))

uninstall-samples:
	test ! -d '$(DESTDIR)$(pkglibexecdir)' || \
	{ cd '$(DESTDIR)$(pkglibexecdir)' && rm -f $(notdir $(sample_programs)); }
	test ! -d '$(DESTDIR)$(sampledir)' || \
	{ cd '$(DESTDIR)$(sampledir)' && rm -f $(installed_sample_sources) && \
	  find . -mindepth 1 -type d -empty -delete; }
