noinst_LIBRARIES += samples/libsample.a
samples_libsample_a_SOURCES = \
	samples/common/buffers.c \
	samples/common/capture.c \
	samples/common/code_check.c \
	samples/common/compare.c \
	samples/common/delay.c \
	samples/common/inputs.c \
	samples/common/matrix.c \
	samples/common/options.c \
	samples/common/sample.h \
	samples/common/select_device.c \
	samples/common/stopwatch.c \
	samples/common/verdict.c
samples_libsample_a_LIBADD = $(support_libsupport_a_OBJECTS)
samples_libsample_a_DEPENDENCIES = $(samples_libsample_a_LIBADD)

plain_hip_objects += $(call sample_objects,$(plain_samples),hip)
rdc_hip_objects += $(call sample_objects,$(rdc_samples),hip)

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
