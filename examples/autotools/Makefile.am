ACLOCAL_AMFLAGS = -I m4
include m4/hip.am

AM_CPPFLAGS = $(HIP_CPPFLAGS) $(HOST_CFLAGS)

# A Libtool library with a kernel. Libtool links it with the C compiler, so it cannot hold rdc.
lib_LTLIBRARIES = libnegate.la
libnegate_la_SOURCES = negate.hip steps.h
libnegate_la_LIBADD = $(HIP_LIBS)

# An archive of device functions, as relocatable device code (rdc).
noinst_LIBRARIES = liboffset.a
liboffset_a_SOURCES = offset.hip offset.h
$(liboffset_a_OBJECTS): OBJECT_HIPFLAGS = $(HIP_RDC_FLAGS)

# A program that uses both, and the device archive of hip-samples.
bin_PROGRAMS = pipeline
pipeline_SOURCES = pipeline.c lookup.hip
$(pipeline_OBJECTS): OBJECT_HIPFLAGS = $(HIP_RDC_FLAGS)
pipeline_LINK = $(HIP_LIBTOOL_RDC_LINK)
pipeline_LDADD = libnegate.la -L. -loffset $(DEVICE_LIBS) $(HIP_LIBS)
EXTRA_pipeline_DEPENDENCIES = liboffset.a
