## A source that several examples use is a link here, and a copy in each installed folder.
nobase_dist_pkgdata_DATA = \
	examples/autotools/Makefile.am \
	examples/autotools/configure.ac \
	examples/autotools/lookup.hip \
	examples/autotools/negate.hip \
	examples/autotools/offset.h \
	examples/autotools/offset.hip \
	examples/autotools/pipeline.c \
	examples/autotools/steps.h \
	examples/cmake/CMakeLists.txt \
	examples/cmake/kernel.h \
	examples/cmake/kernel.hip \
	examples/cmake/lookup.c \
	examples/cmake/transpose.c \
	examples/make/Makefile \
	examples/make/kernel.h \
	examples/make/kernel.hip \
	examples/make/lookup.c \
	examples/make/transpose.c \
	examples/meson/kernel.h \
	examples/meson/kernel.hip \
	examples/meson/lookup.c \
	examples/meson/meson.build \
	examples/meson/meson_options.txt \
	examples/meson/transpose.c \
	examples/one-line/transpose.c
nobase_dist_pkgdata_SCRIPTS = examples/autotools/autogen.sh
