# The steps that hipcc takes by itself, with an edit in the middle. See common/code-object.mk.

# 1. Compile to assembly, which differs from target to target.
$(here)compiled-%.s: $(here)kernel.hip
	$(DEVICE_COMPILE) --offload-arch=$(target) --cuda-device-only -S \
	-Wno-unused-command-line-argument -o $@ $<

# 2. Edit it.
$(here)edited-%.s: $(here)compiled-%.s $(here)edit.sed
	sed -f $(word 2,$^) $< >$@

# 3. Assemble.
$(here)edited-%.o: $(here)edited-%.s
	$(LLVM_BIN)/clang -target amdgcn-amd-amdhsa -mcpu=$(target) -c -o $@ $<

# 4. Link. A code object is an ELF shared library.
$(here)edited-%.hsaco: $(here)edited-%.o
	$(LLVM_BIN)/ld.lld -shared -o $@ $<

# 5. Bundle the targets' code objects.
$(here)kernel.co: $(call per_target,edited-%.hsaco)
	$(BUNDLE)

generated += $(here)kernel.co $(call per_target,compiled-%.s) $(call per_target,edited-%.s) \
	$(call per_target,edited-%.o) $(call per_target,edited-%.hsaco)
