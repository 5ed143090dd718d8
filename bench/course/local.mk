## `make bench-course` times the course's algorithms beside NVIDIA's libraries. Nothing else needs
## those, so nothing else builds this.

EXTRA_DIST += bench/course/peers.cu

if HIP_NVIDIA
EXTRA_PROGRAMS += bench/course/compare
bench_course_compare_SOURCES = bench/course/compare.c bench/course/peers.h
bench_course_compare_LINK = $(HIP_LINK)
bench_course_compare_LDADD = bench/course/peers.o $(sample_libs) -lcublas
CLEANFILES += bench/course/compare bench/course/peers.o

bench/course/peers.o: bench/course/peers.cu
	$(HIP_V)$(MKDIR_P) $(@D) $(hip_depdir) && $(hip_compile) -I$(srcdir)/samples -Xcompiler=-fexceptions

bench-course: bench/course/compare $(sample_programs)
	bench/course/compare
else
bench-course:
	@echo 'bench-course needs CUB and cuBLAS: configure --with-hip-platform=nvidia' >&2; exit 1
endif
.PHONY: bench-course
