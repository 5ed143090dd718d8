# One file of LLVM IR serves every target. See common/code-object.mk.

# 1. Compile. -nogpulib leaves out AMD's device libraries, of which this kernel calls nothing.
$(here)kernel-%.o: $(here)kernel.ll
	$(LLVM_BIN)/clang -target amdgcn-amd-amdhsa -mcpu=$(target) -nogpulib -O3 -c -o $@ $<

# 2. Link. A code object is an ELF shared library.
$(here)kernel-%.hsaco: $(here)kernel-%.o
	$(LLVM_BIN)/ld.lld -shared -o $@ $<

# 3. Bundle the targets' code objects.
$(here)kernel.co: $(call per_target,kernel-%.hsaco)
	$(BUNDLE)

generated += $(here)kernel.co $(call per_target,kernel-%.o) $(call per_target,kernel-%.hsaco)
