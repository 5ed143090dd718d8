## The .pc files. Their flags must work first or last on a link line.

pkgconfig_DATA = hip-samples.pc hip-samples-static.pc hip-samples-device.pc
EXTRA_DIST += hip-samples.pc.in hip-samples-static.pc.in hip-samples-device.pc.in
CLEANFILES += $(pkgconfig_DATA)

parenthesis = (
pc_cflags = -I$${includedir} $(HIP_CPPFLAGS)
## Programs must find the shared library at run time without LD_LIBRARY_PATH.
pc_system_libdirs = $(foreach root,/ /usr/,$(addprefix $(root),lib lib64 lib/%-linux-gnu))
pc_rpath = $(if $(filter $(pc_system_libdirs),$(libdir)),,-Wl$(comma)-rpath$(comma)$${libdir})
pc_public_functions = $(sort $(shell sed -n 's/^[a-z].*[ *]\(hips_[a-z0-9_]*\)$(parenthesis).*/\1/p' \
	$(srcdir)/lib/include/hip-samples/hip-samples.h))

## $(call pc_keep,LIBRARIES): --as-needed would drop a library that precedes its users.
pc_keep = -Wl,--push-state,--no-as-needed $1 -Wl,--pop-state
## $(call pc_archive,NAME,SYMBOLS): --undefined pulls members from an archive that precedes its
## users. Unlike --whole-archive, it does no harm when the flags are given twice.
pc_archive = -L$${libdir}/$(PACKAGE) -Wl$(subst $() ,,$(2:%=$(comma)--undefined=%)) -l$1 \
	$(call pc_keep,$(HIP_LIBS))

pc_static_libs = $(call pc_archive,hip-samples-static,$(pc_public_functions))
if SHARED
pc_host_libs = -L$${libdir} $(pc_rpath) $(call pc_keep,-lhip-samples $(HIP_LIBS))
else
pc_host_libs = $(pc_static_libs)
endif

if HIP_NVIDIA
pc_hipcc = $(pkglibexecdir)/hipcc
pc_cflags += -I$${includedir}/$(PACKAGE)/nvidia
## nvcc puts libraries last by itself.
pc_device_libs = $(HIP_RDC_LDFLAGS) -L$${libdir}/$(PACKAGE) -lhip-samples-device
else
pc_hipcc = $(HIPCC) $(HIP_TOOL_FLAGS)
## Of this archive's host code, only the table's handle is needed.
pc_device_libs = $(HIP_TOOL_FLAGS) $(HIP_RDC_LDFLAGS) \
	$(call pc_archive,hip-samples-device,hips_table)
endif

$(pkgconfig_DATA): %: %.in FORCE
	$(AM_V_at)$(call substitute,prefix exec_prefix libdir includedir aclocaldir pkgdatadir VERSION \
	hip_platform HIP_OFFLOAD_ARCH HIP_RDC_FLAGS \
	pc_hipcc pc_cflags pc_host_libs pc_static_libs pc_device_libs) $< >$@.tmp && \
	$(replace_if_changed)
