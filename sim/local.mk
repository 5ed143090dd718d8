EXTRA_DIST += sim/.clang-format sim/isa/.clang-tidy

if SIM
sim_cppflags = -I$(srcdir)/sim -I$(srcdir)/sim/include \
	$(SIM_DRM_CFLAGS) $(SIM_ELF_CFLAGS) $(SIM_ZSTD_CFLAGS) $(SIM_HSA_CPPFLAGS) $(SIM_LLVM_CPPFLAGS)
lint_cppflags += $(sim_cppflags) -fopenmp-simd
## Registers are read as several types, and a product must be rounded before it is added. The
## rest lets loops over lanes vectorise.
sim_semantics = -fno-strict-aliasing -ffp-contract=off -fopenmp-simd -fno-math-errno \
	-fno-trapping-math
sim_cflags = $(AM_CFLAGS) -fPIC -fvisibility=hidden -pthread $(sim_semantics)
sim_core_libs = sim/libcore.a $(SIM_LLVM_LIBS) $(SIM_ELF_LIBS) $(SIM_ZSTD_LIBS) -lm

bin_PROGRAMS += hip-sim
hip_sim_SOURCES = \
	sim/command/command.h \
	sim/command/conclude.c \
	sim/command/descendants.c \
	sim/command/launch.c \
	sim/command/main.c \
	sim/command/sarif.c \
	sim/command/supervise.c \
	sim/command/suppress.c
hip_sim_CPPFLAGS = $(AM_CPPFLAGS) $(sim_cppflags)
hip_sim_CFLAGS = $(AM_CFLAGS) $(JANSSON_CFLAGS)
hip_sim_LDADD = sim/libcore.a $(JANSSON_LIBS)
EXTRA_hip_sim_DEPENDENCIES = $(simexec_PROGRAMS)

## At make time, so that `make prefix=...` holds.
sim/command/hip_sim-launch.$(OBJEXT): sim/library-path.h
sim/library-path.h: FORCE
	$(AM_V_at)$(MKDIR_P) $(@D) && printf '#define BINDIR_TO_LIBRARIES "%s"\n' \
	"$(call from_bindir,$(simexecdir))" >$@.tmp && $(replace_if_changed)
CLEANFILES += sim/library-path.h

## Nothing calls a checker by name, so an archive would lose them.
sim_checkers = \
	sim/check/allocations.c \
	sim/check/arrays/arrays.c \
	sim/check/arrays/guard.c sim/check/arrays/guard.h \
	sim/check/arrays/subscript.c sim/check/arrays/subscript.h \
	sim/check/arrays/target.c sim/check/arrays/target.h \
	sim/check/atomics.c \
	sim/check/barriers/barriers.c \
	sim/check/barriers/source_order.c sim/check/barriers/source_order.h \
	sim/check/heap.c \
	sim/check/hip/calls.c \
	sim/check/hip/ledger.c sim/check/hip/ledger.h \
	sim/check/hip/mistake.c sim/check/hip/mistake.h \
	sim/check/hip/result.c sim/check/hip/result.h \
	sim/check/host_access.c \
	sim/check/host_faults.c sim/check/host_faults.h \
	sim/check/host_races/claims.c sim/check/host_races/claims.h \
	sim/check/host_races/footprint.c sim/check/host_races/footprint.h \
	sim/check/host_races/watch.c sim/check/host_races/watch.h \
	sim/check/launches.c \
	sim/check/order.c sim/check/order.h \
	sim/check/peeks.c sim/check/peeks.h \
	sim/check/races/collision.c sim/check/races/collision.h \
	sim/check/races/conflict.c sim/check/races/conflict.h \
	sim/check/races/history.c sim/check/races/history.h \
	sim/check/races/knowledge.c sim/check/races/knowledge.h \
	sim/check/races/marks.c sim/check/races/marks.h \
	sim/check/races/global.c \
	sim/check/races/shared.c \
	sim/check/races/sweep.c sim/check/races/sweep.h \
	sim/check/races/touch.h \
	sim/check/shared_bounds.c \
	sim/check/stats.c \
	sim/check/undefined/accesses.c sim/check/undefined/accesses.h \
	sim/check/undefined/global_memory.c sim/check/undefined/global_memory.h \
	sim/check/undefined/group_memory.c sim/check/undefined/group_memory.h \
	sim/check/undefined/observer.c \
	sim/check/undefined/origin.c sim/check/undefined/origin.h \
	sim/check/undefined/registers.c sim/check/undefined/registers.h \
	sim/check/undefined/spans.h \
	sim/check/undefined/state.h \
	sim/check/waits.c

noinst_LIBRARIES += sim/libcore.a
sim_libcore_a_SOURCES = \
	sim/common/checks.c sim/common/checks.h \
	sim/common/clock.h \
	sim/common/fatal.c sim/common/fatal.h \
	sim/common/features.c sim/common/features.h \
	sim/common/hip_call.h \
	sim/common/intern.c sim/common/intern.h \
	sim/common/message.h \
	sim/common/run.c sim/common/run.h \
	sim/common/settings.c sim/common/settings.h \
	sim/common/suppressions.c sim/common/suppressions.h \
	sim/common/target.c sim/common/target.h \
	sim/common/thread.c sim/common/thread.h \
	sim/common/util.h \
	sim/common/verdict.c sim/common/verdict.h \
	sim/machine/backing.c sim/machine/backing.h \
	sim/machine/bundle.c sim/machine/bundle.h \
	sim/machine/events.c sim/machine/events.h \
	sim/machine/machine.c sim/machine/machine.h \
	sim/machine/memory.c sim/machine/memory.h \
	sim/machine/program.c sim/machine/program.h \
	sim/wave/access.h \
	sim/wave/data_flow.h \
	sim/wave/disassemble.c sim/wave/disassemble.h \
	sim/wave/effects.h \
	sim/wave/group.h \
	sim/wave/instruction.c sim/wave/instruction.h \
	sim/wave/lanes.h \
	sim/wave/observer.c sim/wave/observer.h \
	sim/wave/registers.h \
	sim/wave/step.h \
	sim/wave/wave.h \
	sim/report/describe.c sim/report/describe.h \
	sim/report/element.c sim/report/element.h \
	sim/report/fault.c sim/report/fault.h \
	sim/report/finding.c sim/report/finding.h \
	sim/report/frames.c sim/report/frames.h \
	sim/report/hang.c sim/report/hang.h \
	sim/report/host_site.c sim/report/host_site.h \
	sim/report/object.c sim/report/object.h \
	sim/report/silence.c sim/report/silence.h \
	sim/report/site.c sim/report/site.h \
	sim/report/stack.c sim/report/stack.h \
	sim/report/symbols.c sim/report/symbols.h \
	sim/report/variables.c sim/report/variables.h \
	sim/isa/access.c sim/isa/access.h \
	sim/isa/access_lane.c sim/isa/access_lane.h \
	sim/isa/access_resolve.c \
	sim/isa/access_run.h \
	sim/isa/access_translate.c \
	sim/isa/atomic.c \
	sim/isa/buffer.c sim/isa/buffer.h \
	sim/isa/code.c sim/isa/code.h \
	sim/isa/constants.c \
	sim/isa/cross_lane.c \
	sim/isa/dpp.c \
	sim/isa/emit.c sim/isa/emit.h \
	sim/isa/exec_mask.c \
	sim/isa/float_modes.c \
	sim/isa/flow.c \
	sim/isa/follow.c sim/isa/follow.h \
	sim/isa/follow_rules.c \
	sim/isa/grid_barrier.c \
	sim/isa/hardware_registers.c \
	sim/isa/indexed.c \
	sim/isa/indivisible.c sim/isa/indivisible.h \
	sim/isa/lane_map.c sim/isa/lane_map.h \
	sim/isa/messages.c \
	sim/isa/modifiers.c \
	sim/isa/number.h \
	sim/isa/ordering.c sim/isa/ordering.h \
	sim/isa/scalar.c \
	sim/isa/swap.c \
	sim/isa/translate.c sim/isa/translate.h \
	sim/isa/vector.c sim/isa/vector.h \
	sim/isa/vector_compare.c \
	sim/isa/vector_convert.c \
	sim/isa/vector_float.c \
	sim/isa/vector_integer.c \
	sim/isa/vector_special.c \
	sim/queues/aql.c \
	sim/queues/dispatch.c sim/queues/dispatch.h \
	sim/queues/group.c sim/queues/group.h \
	sim/queues/packet_sites.c sim/queues/packet_sites.h \
	sim/queues/queue.c sim/queues/queue.h \
	sim/queues/scheduler.c \
	sim/queues/sdma.c \
	sim/queues/shuffle.h \
	sim/queues/signal.c sim/queues/signal.h \
	sim/include/drm/drm.h
sim_libcore_a_CPPFLAGS = $(hip_sim_CPPFLAGS)
sim_libcore_a_CFLAGS = $(sim_cflags)

## Nothing links to these two, so they need none of Libtool's names, versions or .la files.
simexecdir = $(pkglibdir)
simexec_PROGRAMS = sim/hip-sim-preload.so sim/hip-sim-core.so
sim_link_shared = $(CCLD) $(sim_cflags) $(CFLAGS) $(AM_LDFLAGS) $(LDFLAGS) -shared -o $@

sim_hip_sim_preload_so_SOURCES = \
	sim/preload/core.c \
	sim/preload/device.c \
	sim/preload/drm.c \
	sim/preload/hip.c \
	sim/preload/hsa.c \
	sim/preload/listing.c \
	sim/preload/open.c \
	sim/preload/paths.h \
	sim/preload/preload.h \
	sim/preload/process.c \
	sim/preload/signals.c \
	sim/preload/stat.c
sim_hip_sim_preload_so_CPPFLAGS = $(hip_sim_CPPFLAGS)
sim_hip_sim_preload_so_CFLAGS = $(sim_cflags)
sim_hip_sim_preload_so_LDADD = sim/libcore.a
sim_hip_sim_preload_so_LINK = $(sim_link_shared)

sim_hip_sim_core_so_SOURCES = \
	$(sim_checkers) \
	sim/driver/ending.c sim/driver/ending.h \
	sim/driver/entry.c sim/driver/entry.h \
	sim/driver/ioctl.c sim/driver/ioctl.h \
	sim/driver/pools.c sim/driver/pools.h \
	sim/driver/topology.c sim/driver/topology.h
sim_hip_sim_core_so_CPPFLAGS = $(hip_sim_CPPFLAGS)
sim_hip_sim_core_so_CFLAGS = $(sim_cflags)
sim_hip_sim_core_so_LDADD = $(sim_core_libs)
sim_hip_sim_core_so_LINK = $(sim_link_shared)
endif
