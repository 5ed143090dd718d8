# The assembly is not edited.
/^s\/v_xor_b32/d
