noinst_LIBRARIES += samples/libsample.a
samples_libsample_a_SOURCES = \
	samples/common/buffers.c \
	samples/common/capture.c \
	samples/common/compare.c \
	samples/common/delay.c \
	samples/common/device.c \
	samples/common/device.h \
	samples/common/inputs.c \
	samples/common/launch.h \
	samples/common/matrix.c \
	samples/common/number.c \
	samples/common/number.h \
	samples/common/options.c \
	samples/common/sample.h \
	samples/common/stopwatch.c \
	samples/common/tap.c \
	samples/common/tap.h \
	samples/common/verdict.c
## What a program that is written like a sample links with.
sample_libs = samples/libsample.a $(HIP_LIBS) -lm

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
plain_hip_objects += $(call sample_objects,$(plain_samples),hip)
rdc_hip_objects += $(call sample_objects,$(rdc_samples),hip)

## $(call sample_files,NAME): what a reader gets, as opposed to what is built or only tests it.
sample_files = $(filter-out %/mutant.sed,\
	$(wildcard $(addprefix $(srcdir)/samples/$1/,*.c *.h *.hip *.ll *.md *.mk *.sed)))
EXTRA_DIST += samples/catalog samples/rules.mk samples/standalone.mk samples/common/code-object.mk \
	samples/hip-calls samples/make-index $(foreach name,$(all_samples),$(call sample_files,$(name)))
CLEANFILES += $(sample_programs) $(generated) $(code_object_samples:%=samples/%/kernel.co.o) \
	$(foreach suffix,c hip,$(call sample_objects,$(samples),$(suffix)))

if HIP_NVIDIA
built_platform = nvidia
genco = -fatbin
nvidiainclude_HEADERS += lib/nvidia/hip/hip_cooperative_groups.h lib/nvidia/hip/hiprtc.h
else
genco = --genco
endif

if SIM
built_features = sim
endif

all-local: $(sample_programs)
install-exec-local: install-sample-programs
install-data-local: install-sample-sources
uninstall-local: uninstall-samples

.PHONY: update-course
update-course:
	$(AM_V_GEN)cd $(srcdir) && samples/make-index samples >docs/course.md.tmp && \
	mv docs/course.md.tmp docs/course.md

## Automake cannot declare programs from a list that make computes.
-include $(srcdir)/samples/rules.mk
