# Another instruction.
s/v_mov_b32/v_not_b32/
s/mov\.f32/neg.f32/
