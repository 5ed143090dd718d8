# For a sample that loads a code object itself. Its build.mk makes $(here)kernel.co and adds what it
# makes to `generated`. It can use these, from the Makefile that includes it:
#
#   here             the sample's folder with a slash, or nothing if that is the current folder
#   DEVICE_COMPILE   the HIP compiler and its flags, without targets
#   GENCO            the options that ask it for a code object for all targets
#   OFFLOAD_ARCH     the targets
#   LLVM_BIN         the folder of the compiler's LLVM tools

# $(call per_target,kernel-%.s) names a file for each target. A colon, as in gfx90a:xnack-, cannot
# stand in a rule, so file names have @ for it, and `target` turns a rule's stem back.
per_target = $(patsubst %,$(here)$1,$(subst :,@,$(OFFLOAD_ARCH)))
target = $(subst @,:,$*)

# Packs a rule's prerequisites, one for each target, into a bundle from which the runtime picks.
BUNDLE = $(LLVM_BIN)/clang-offload-bundler -type=o -bundle-align=4096 -output=$@ \
	-targets=host-x86_64-unknown-linux-gnu -input=/dev/null \
	$(OFFLOAD_ARCH:%=-targets=hipv4-amdgcn-amd-amdhsa--%) $(^:%=-input=%)

# Puts the bytes into the program, as the array code_object.
%.co.o: %.co
	@{ echo '_Alignas(4096) const unsigned char code_object[] = {'; \
	  od -An -v -tu1 $< | sed 's/[0-9][0-9]*/&,/g'; \
	  echo '};'; } | $(CC) $(CFLAGS) -x c -c -o $@ -
