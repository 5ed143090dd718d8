# Compiles only the device code, for every target, into one file. See common/code-object.mk.

$(here)kernel.co: $(here)kernel.hip
	$(DEVICE_COMPILE) $(GENCO) -o $@ $<

generated += $(here)kernel.co
