include lib/host/local.mk

pkginclude_HEADERS = lib/include/hip-samples/hip-samples.h lib/include/hip-samples/device.h

## The shared library. -shared keeps Libtool from installing an archive of its own over ours.
if SHARED
lib_LTLIBRARIES = lib/libhip-samples.la
lib_libhip_samples_la_LDFLAGS = -shared -version-info 0:0:0 -no-undefined \
	-export-symbols-regex '^hips_'
libtool_object_folder = .libs/
else
noinst_LTLIBRARIES = lib/libhip-samples.la
endif
lib_libhip_samples_la_SOURCES = $(host_library_sources)
lib_libhip_samples_la_LIBADD = $(HIP_LIBS)
plain_hip_objects += $(patsubst %.hip,%.lo,$(filter %.hip,$(host_library_sources)))

## The host archive, from the objects that Libtool compiled.
lib_LIBRARIES = lib/libhip-samples.a
lib_libhip_samples_a_SOURCES =
lib_libhip_samples_a_DEPENDENCIES = $(lib_libhip_samples_la_OBJECTS)
lib_libhip_samples_a_LIBADD = $(foreach object,$(lib_libhip_samples_la_OBJECTS:.lo=.o),\
	$(dir $(object))$(libtool_object_folder)$(notdir $(object)))
if HIP_NVIDIA
lib_libhip_samples_a_AR = $(HIP_COMMAND) -lib -o
else
lib_libhip_samples_a_AR = $(HIP_COMMAND) -Wno-unused-command-line-argument --emit-static-lib -o
endif

## The device archive needs a folder of its own: the device linker ignores the system's
## library folders, and pkg-config drops -L for them.
pkglib_LIBRARIES = lib/libhip-samples-device.a
lib_libhip_samples_device_a_SOURCES = lib/device/scan.hip lib/device/square.hip lib/device/table.hip
rdc_hip_objects += $(lib_libhip_samples_device_a_OBJECTS)
ARFLAGS = crD

## A name that -l can only resolve to the archive, wherever a build tool moves that option.
install-exec-hook:
	$(MKDIR_P) '$(DESTDIR)$(pkglibdir)'
	ln -sf ../libhip-samples.a '$(DESTDIR)$(pkglibdir)/libhip-samples-static.a'
uninstall-hook:
	rm -f '$(DESTDIR)$(pkglibdir)/libhip-samples-static.a'

aclocaldir = $(datadir)/aclocal
aclocal_DATA = m4/hip.m4
pkgdata_DATA = m4/hip.am

if HIP_NVIDIA
nvidiaincludedir = $(pkgincludedir)/nvidia/hip
nvidiainclude_HEADERS = lib/nvidia/hip/hip_runtime.h lib/nvidia/hip/hip_runtime_api.h
pkglibexec_SCRIPTS = lib/nvidia/hipcc
endif
EXTRA_DIST += lib/nvidia/hipcc.in
CLEANFILES += lib/nvidia/hipcc
lib/nvidia/hipcc: lib/nvidia/hipcc.in Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && $(call substitute,HIPCC HIP_TOOL_FLAGS) $< >$@.tmp && \
	chmod +x $@.tmp && mv $@.tmp $@

include lib/pkgconfig.mk
