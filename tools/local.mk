## All but main(), so that unit tests can link it.
noinst_LIBRARIES += tools/libcommand.a
tools_libcommand_a_SOURCES = \
	tools/catalog.c \
	tools/catalog.h \
	tools/child.c \
	tools/child.h \
	tools/clock.h \
	tools/commands.h \
	tools/copy.c \
	tools/doctor/diagnosis.c \
	tools/doctor/diagnosis.h \
	tools/doctor/doctor.c \
	tools/doctor/driver.c \
	tools/doctor/examination.c \
	tools/doctor/examination.h \
	tools/doctor/findings.c \
	tools/doctor/findings.h \
	tools/doctor/machine.c \
	tools/doctor/machine.h \
	tools/doctor/print-text.c \
	tools/gpus.c \
	tools/gpus.h \
	tools/paths.c \
	tools/paths.h \
	tools/run/places.c \
	tools/run/places.h \
	tools/run/report.c \
	tools/run/report.h \
	tools/run/run.c \
	tools/targets.c \
	tools/targets.h \
	tools/text.c \
	tools/text.h \
	tools/verdict.c \
	tools/verdict.h
if JANSSON
tools_libcommand_a_SOURCES += tools/doctor/print-json.c
endif
$(tools_libcommand_a_OBJECTS): private AM_CPPFLAGS += $(command_cppflags)
lint_cppflags += -I$(srcdir)/tools -I$(abs_builddir)/tools

bin_PROGRAMS += hip-samples
hip_samples_SOURCES = tools/main.c
hip_samples_LDADD = $(command_libs)
hip_samples_DEPENDENCIES = $(command_archives)

EXTRA_DIST += tools/catalog.awk tools/completion.bash
CLEANFILES += tools/generated-catalog.h tools/generated-paths.h

$(filter %/catalog.o,$(tools_libcommand_a_OBJECTS)): tools/generated-catalog.h
tools/generated-catalog.h: tools/catalog.awk $(catalog) Makefile
	$(AM_V_GEN)$(MKDIR_P) $(@D) && \
	$(AWK) -v built='$(samples)' -f $< $(catalog) >$@.tmp && mv $@.tmp $@

$(filter %/paths.o,$(tools_libcommand_a_OBJECTS)): tools/generated-paths.h
tools/generated-paths.h: FORCE
	$(AM_V_at)$(MKDIR_P) $(@D) && printf '#define %s "%s"\n' \
	BINDIR_TO_HELPERS "$(call from_bindir,$(pkglibexecdir))" \
	BINDIR_TO_SOURCES "$(call from_bindir,$(sampledir))" >$@.tmp && $(replace_if_changed)

completiondir = $(datadir)/bash-completion/completions
completion_DATA = tools/completions/hip-samples
if SIM
completion_DATA += tools/completions/hip-sim
endif
clean_folders += tools/completions
$(completion_DATA): tools/completion.bash
	$(AM_V_at)$(MKDIR_P) $(@D) && cat $< >$@

include tools/bench/local.mk
