docsdir = $(docdir)/docs
docs_DATA = $(wildcard $(srcdir)/docs/*.md $(srcdir)/docs/*.svg)
EXTRA_DIST += $(docs_DATA)

## Man pages, from --help.
if HELP2MAN
man1_MANS = hip-samples.1 hip-samples-bench.1 hip-samples-copy.1 hip-samples-doctor.1 \
	hip-samples-list.1 hip-samples-run.1
if SIM
man1_MANS += hip-sim.1
endif
endif
CLEANFILES += $(man1_MANS)

summary_of_hip_samples = run HIP samples and check a GPU installation
summary_of_hip_samples_bench = time the hip-samples transpose on a GPU
summary_of_hip_samples_copy = copy the source of a HIP sample into a folder
summary_of_hip_samples_doctor = find out why HIP does not work
summary_of_hip_samples_list = name the HIP samples
summary_of_hip_samples_run = run HIP samples on real or simulated GPUs
summary_of_hip_sim = run a HIP program on a simulated AMD GPU

other_man_pages = $(patsubst %.1,%(1),$(filter-out $@,$(man1_MANS)))
## $(call man_page,PROGRAM,HELP-ARGUMENTS). help2man names a page after its program.
man_page = $(HELP2MAN) --no-info --libtool --version-string='$(VERSION)' \
	--source='$(PACKAGE_STRING)' --name='$(summary_of_$(subst -,_,$(@:.1=)))' --help-option='$2' ./$1 \
	-o $@.tmp && \
	sed -i -e '/^\.TH/s/ [^ ]*/ \U$(@:.1=)/' -e '/^\.SH NAME/{n;s/^[^ ]*/$(@:.1=)/;}' \
	-e 's/^\.B hip-samples-/.B hip-samples /' $@.tmp && \
	printf '.SH "SEE ALSO"\n.ad l\n.nh\n%s\n' '$(subst $() ,$(comma) ,$(other_man_pages))' \
	>>$@.tmp && mv $@.tmp $@

hip-samples.1 hip-sim.1: %.1: %
	$(AM_V_GEN)$(call man_page,$<,--help)
hip-samples-%.1: hip-samples
	$(AM_V_GEN)$(call man_page,$<,$* --help)
hip-samples-bench.1: bin/hip-samples-bench
