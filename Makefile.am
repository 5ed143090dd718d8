ACLOCAL_AMFLAGS = -I m4

AM_CPPFLAGS = -D_GNU_SOURCE -I$(srcdir)/lib/include -I$(srcdir)/samples/common \
	-I$(srcdir)/support $(HIP_CPPFLAGS)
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

comma = ,

## $(call from_bindir,FOLDER): the way there from a command's real place, which /proc/self/exe gives.
from_bindir = $$(realpath -m --relative-to='$(bindir)' '$1')
sampledir = $(pkgdatadir)/samples

## What a program that is written like a sample links with.
sample_libs = samples/libsample.a $(HIP_LIBS) -ldl -lm
## The same for one that is built from the command's parts.
command_cppflags = -I$(srcdir)/tools -Itools $(JANSSON_CFLAGS)
command_archives = tools/libcommand.a support/libsupport.a
command_libs = $(command_archives) $(HIP_LIBS) -lm $(JANSSON_LIBS)

## One word per sample, such as extern_constant:rdc.
catalog = $(srcdir)/samples/catalog
catalog_entries := $(shell $(AWK) '/^[[:alnum:]]/ { print $$1 ":" $$2 }' $(catalog))
entry_name = $(firstword $(subst :, ,$1))
## $(call uses,NAME) and $(call samples_using,FEATURE)
uses = $(subst $(comma), ,$(patsubst $1:%,%,$(filter $1:%,$(catalog_entries))))
samples_using = $(foreach name,$(all_samples),$(if $(filter $1,$(call uses,$(name))),$(name)))

all_samples = $(foreach entry,$(catalog_entries),$(call entry_name,$(entry)))
samples = $(filter-out $(foreach use,$(MISSING_FEATURES),$(call samples_using,$(use))),$(all_samples))
sample_programs = $(addprefix bin/,$(samples) $(addsuffix -cc,$(call samples_using,both-linkers)))

## $(call sample_objects,NAMES,SUFFIX)
sample_objects = $(patsubst $(srcdir)/%.$2,%.o,$(wildcard $(1:%=$(srcdir)/samples/%/*.$2)))
rdc_samples = $(filter $(samples),$(call samples_using,rdc))
code_object_samples = $(filter $(samples),$(call samples_using,code-object))
plain_samples = $(filter-out $(rdc_samples) $(code_object_samples),$(samples))

## $(call sample_files,NAME): what a reader gets, as opposed to what is built or only tests it.
sample_files = $(filter-out %/mutant.sed,\
	$(wildcard $(addprefix $(srcdir)/samples/$1/,*.c *.h *.hip *.ll *.md *.mk *.sed)))

## What the tests are told about the build.
test_variables = BATS CC HIPCC HIP_CPPFLAGS HIP_LIBS HIP_OFFLOAD_ARCH HIP_TOOL_FLAGS MAKE \
	PKG_CONFIG hip_clang_bindir hip_platform
test_environment = top_builddir='$(abs_top_builddir)' top_srcdir='$(abs_top_srcdir)' \
	$(foreach name,$(test_variables),$(name)='$($(name))')

include m4/hip.am
include lib/local.mk
include support/local.mk
include samples/local.mk
include tools/local.mk
include sim/local.mk
include tests/local.mk
include examples/local.mk
include bench/local.mk
include docs/local.mk

$(rdc_hip_objects): private OBJECT_HIPFLAGS = $(HIP_RDC_FLAGS)

EXTRA_DIST += build-aux/exact-math.mk build-aux/pch.mk
-include $(srcdir)/build-aux/exact-math.mk
if PCH
-include $(srcdir)/build-aux/pch.mk
endif

clean_folders += .pch
clean-local:
	-rm -rf $(clean_folders)

.PHONY: FORCE
FORCE:
