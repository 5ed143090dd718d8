## Tests of the course as a whole. Each sample is also a test of its own; see tests/local.mk.

course_bats = tests/course/docs.bats tests/course/generated-code.bats \
	tests/course/profiler.bats tests/course/sizes.bats
if BATS
TESTS += $(course_bats)
endif

EXTRA_DIST += $(course_bats) tests/course/catch-mutant tests/course/mutants.mk \
	$(all_samples:%=samples/%/mutant.sed)

as_mutant = $(patsubst samples/%,mutants/%,$1)
plain_hip_objects += $(call as_mutant,$(call sample_objects,$(plain_samples),hip))
rdc_hip_objects += $(call as_mutant,$(call sample_objects,$(rdc_samples),hip))
clean_folders += mutants
if SIM
mutant_simulator = ./hip-sim
endif

-include $(srcdir)/tests/course/mutants.mk
