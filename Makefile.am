ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/lib/include -I$(srcdir)/samples/common $(HIP_CPPFLAGS)
if HIP_NVIDIA
AM_CPPFLAGS += -I$(srcdir)/lib/nvidia
endif
AM_CFLAGS = -std=c11 $(WARNING_CFLAGS)
AM_LDFLAGS = -Wl,--as-needed
## -fPIC -DPIC are what Libtool adds; with them everywhere, one precompiled header serves all.
AM_HIPFLAGS = -std=c++17 -fPIC -DPIC $(PROJECT_HIPFLAGS)
AM_DISTCHECK_CONFIGURE_FLAGS = --with-hip-platform=$(hip_platform) \
	--with-offload-arch='$(HIP_OFFLOAD_ARCH)' HIPCC='$(HIPCC)'

## Each folder's local.mk adds to these.
bin_PROGRAMS =
check_DATA =
check_PROGRAMS =
dist_doc_DATA = README NEWS
noinst_LIBRARIES =
pkglibexec_PROGRAMS =
CLEANFILES =
EXTRA_DIST = README.md quickstart .clang-format .clang-tidy
EXTRA_PROGRAMS =
TESTS =
## What .ci/lint needs beyond AM_CPPFLAGS to parse every C file.
lint_cppflags = $(JANSSON_CFLAGS) $(CMOCKA_CFLAGS)
## Folders for `make clean` to remove.
clean_folders =
## Objects of .hip files, built without and with relocatable device code; see build-aux/pch.mk.
plain_hip_objects =
rdc_hip_objects =

## Fills in @NAME@ for each variable named, at make time so that `make prefix=...` holds.
substitute = sed $(foreach variable,$1,-e 's|@$(variable)@|$(subst &,\&,$(strip $($(variable))))|g')

## Ends a recipe that wrote $@.tmp; what depends on $@ is rebuilt only if it differs.
replace_if_changed = if cmp -s $@.tmp $@; then rm $@.tmp; else mv $@.tmp $@; fi

include m4/hip.am
include lib/local.mk
include samples/local.mk
include tools/local.mk
include sim/local.mk
include tests/local.mk
include examples/local.mk
include bench/local.mk
include docs/local.mk

$(rdc_hip_objects): private OBJECT_HIPFLAGS = $(HIP_RDC_FLAGS)

EXTRA_DIST += build-aux/pch.mk
if PCH
-include $(srcdir)/build-aux/pch.mk
endif

clean_folders += .pch
clean-local:
	-rm -rf $(clean_folders)

.PHONY: FORCE
FORCE:
