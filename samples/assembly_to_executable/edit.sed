# The change that you would make in an editor, written so that it fits every target's assembly.
s/v_xor_b32/v_and_b32/
