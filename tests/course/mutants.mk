# `make check-mutants` proves that each sample can fail. samples/NAME/mutant.sed breaks a copy of
# the sample in mutants/NAME, and that copy must then report a failure.
# `make check-mutants MUTANTS='shfl events'` tries only those.

MUTANTS = $(samples)

mutable_files = $(filter-out %.md %.mk,$(call sample_files,$1))
mutant_sources = $(patsubst $(srcdir)/samples/%,mutants/%,$(call mutable_files,$1))

define mutant_rules
$(call mutant_sources,$1): mutants/%: $(srcdir)/samples/% $(srcdir)/samples/$1/mutant.sed
	$$(AM_V_at)$$(MKDIR_P) $$(@D) && sed -E -f $$(word 2,$$^) $$< >$$@.tmp && mv $$@.tmp $$@

# No object may be compiled before the headers beside it are there.
$(call as_mutant,$(call sample_objects,$1,c) $(call sample_objects,$1,hip)): | mutants/$1/applied
mutants/$1/applied: $(call mutant_sources,$1)
	@cat $(call mutable_files,$1) >$$@.tmp; if cat $$^ | cmp -s - $$@.tmp; then \
	  echo 'samples/$1/mutant.sed changes nothing' >&2; exit 1; \
	fi; mv $$@.tmp $$@

$(call program_rules,$1,mutants,mutants/$1/mutant)

mutants/$1/verdict: bin/$1 mutants/$1/mutant | $(if $(mutant_simulator),all-am)
endef
$(foreach name,$(samples),$(eval $(call mutant_rules,$(name))))

# Breaking code leaves things unused.
mutants/%.o: private AM_CFLAGS += -w
mutants/%.o: private AM_HIPFLAGS += -w

mutants/%/verdict: FORCE
	@simulator='$(mutant_simulator)' targets='$(HIP_OFFLOAD_ARCH)' \
	$(srcdir)/tests/course/catch-mutant $* $(srcdir)/samples/$*/mutant.sed >$@

.PHONY: check-mutants
check-mutants: $(MUTANTS:%=mutants/%/verdict)
	@$(AWK) '{ print; count[$$1]++ } END { \
	  printf "%d caught, %d skipped, %d missed, %d errors\n", \
	    count["CAUGHT:"], count["SKIP:"], count["MISSED:"], count["ERROR:"]; \
	  exit !count["CAUGHT:"] || count["MISSED:"] || count["ERROR:"] }' $^
