host_library_sources = \
	lib/host/elementwise.c \
	lib/host/kernels.h \
	lib/host/kernels.hip \
	lib/host/region.c \
	lib/host/region.h \
	lib/host/status.c \
	lib/host/status.h \
	lib/host/transpose.c
