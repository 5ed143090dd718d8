host_library_sources = \
	lib/host/arithmetic.h \
	lib/host/hardware.h \
	lib/host/job.h \
	lib/host/kernels.h \
	lib/host/kernels.hip \
	lib/host/kernels/array.h \
	lib/host/kernels/columns.h \
	lib/host/kernels/direct.h \
	lib/host/kernels/run.h \
	lib/host/kernels/tile.h \
	lib/host/kernels/vector.h \
	lib/host/plan.h \
	lib/host/status.h \
	lib/host/array.c \
	lib/host/check.c \
	lib/host/direct_plan.c \
	lib/host/dispatch.c \
	lib/host/status.c \
	lib/host/swizzle.c \
	lib/host/tile_choice.c \
	lib/host/tile_plan.c \
	lib/host/transpose.c
