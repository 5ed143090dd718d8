EXTRA_DIST += sim/.clang-format sim/isa/.clang-tidy

if SIM
sim_cppflags = -I$(srcdir)/sim -I$(srcdir)/sim/include \
	$(SIM_DRM_CFLAGS) $(SIM_ELF_CFLAGS) $(SIM_HSA_CPPFLAGS) $(SIM_LLVM_CPPFLAGS)
lint_cppflags += $(sim_cppflags) -fopenmp-simd
## Registers are read as several types, and a product must be rounded before it is added. The
## rest lets loops over lanes vectorise.
sim_cflags = $(AM_CFLAGS) -fPIC -fvisibility=hidden -pthread -fno-strict-aliasing \
	-ffp-contract=off -fopenmp-simd -fno-math-errno -fno-trapping-math
sim_core_libs = sim/libcore.a $(SIM_LLVM_LIBS) $(SIM_ELF_LIBS) -lm

bin_PROGRAMS += hip-sim
hip_sim_SOURCES = \
	sim/command/command.h sim/command/launch.c sim/command/main.c sim/command/supervise.c
hip_sim_CPPFLAGS = $(AM_CPPFLAGS) $(sim_cppflags)
hip_sim_LDADD = sim/libcore.a
EXTRA_hip_sim_DEPENDENCIES = $(simexec_PROGRAMS)

## At make time, so that `make prefix=...` holds.
sim/command/hip_sim-launch.$(OBJEXT): sim/library-path.h
sim/library-path.h: FORCE
	$(AM_V_at)$(MKDIR_P) $(@D) && printf '#define BINDIR_TO_LIBRARIES "%s"\n' \
	"$(call from_bindir,$(simexecdir))" >$@.tmp && $(replace_if_changed)
CLEANFILES += sim/library-path.h

noinst_LIBRARIES += sim/libcore.a
sim_libcore_a_SOURCES = \
	sim/check/bounds.c sim/check/bounds.h sim/check/report.c sim/check/report.h \
	sim/check/shared.c sim/check/shared.h sim/check/stats.c sim/check/stats.h \
	sim/check/symbols.c sim/check/symbols.h sim/common/clock.h sim/common/environment.h \
	sim/common/target.c sim/common/target.h sim/common/util.h sim/driver/entry.h \
	sim/driver/events.c sim/driver/events.h sim/driver/machine.c sim/driver/machine.h \
	sim/driver/memory.c sim/driver/memory.h sim/driver/program.c sim/driver/program.h \
	sim/driver/topology.c sim/driver/topology.h sim/include/drm/drm.h sim/isa/access.c \
	sim/isa/access.h sim/isa/access_lane.c sim/isa/access_lane.h sim/isa/atomic.c \
	sim/isa/code.c sim/isa/code.h sim/isa/control.c sim/isa/cross_lane.c \
	sim/isa/disassemble.c sim/isa/disassemble.h sim/isa/emit.c sim/isa/emit.h \
	sim/isa/grid_barrier.c sim/isa/instruction.c sim/isa/instruction.h sim/isa/memory.c \
	sim/isa/modifiers.c sim/isa/number.h sim/isa/scalar.c sim/isa/step.h sim/isa/translate.c \
	sim/isa/vector.c sim/isa/vector.h sim/isa/vector_compare.c sim/isa/vector_convert.c \
	sim/isa/vector_float.c sim/isa/vector_integer.c sim/isa/vector_special.c sim/isa/wave.h \
	sim/queues/aql.c sim/queues/dispatch.c sim/queues/dispatch.h sim/queues/group.c \
	sim/queues/group.h sim/queues/queue.c sim/queues/queue.h sim/queues/scheduler.c \
	sim/queues/sdma.c sim/queues/signal.c sim/queues/signal.h sim/queues/thread.c \
	sim/queues/thread.h
sim_libcore_a_CPPFLAGS = $(hip_sim_CPPFLAGS)
sim_libcore_a_CFLAGS = $(sim_cflags)

## Nothing links to these two, so they need none of Libtool's names, versions or .la files.
simexecdir = $(pkglibdir)
simexec_PROGRAMS = sim/hip-sim-preload.so sim/hip-sim-core.so
sim_link_shared = $(CCLD) $(sim_cflags) $(CFLAGS) $(AM_LDFLAGS) $(LDFLAGS) -shared -o $@

sim_hip_sim_preload_so_SOURCES = \
	sim/preload/core.c sim/preload/device.c sim/preload/drm.c sim/preload/hsa.c \
	sim/preload/listing.c sim/preload/open.c sim/preload/paths.h sim/preload/preload.h \
	sim/preload/stat.c
sim_hip_sim_preload_so_CPPFLAGS = $(hip_sim_CPPFLAGS)
sim_hip_sim_preload_so_CFLAGS = $(sim_cflags)
sim_hip_sim_preload_so_LINK = $(sim_link_shared)

sim_hip_sim_core_so_SOURCES = sim/driver/ioctl.c
sim_hip_sim_core_so_CPPFLAGS = $(hip_sim_CPPFLAGS)
sim_hip_sim_core_so_CFLAGS = $(sim_cflags)
sim_hip_sim_core_so_LDADD = $(sim_core_libs)
sim_hip_sim_core_so_LINK = $(sim_link_shared)
endif
