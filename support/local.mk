noinst_LIBRARIES += support/libsupport.a
support_libsupport_a_SOURCES = \
	support/device.c \
	support/device.h \
	support/launch.h \
	support/length.h \
	support/number.c \
	support/number.h \
	support/tap.c \
	support/tap.h
