# Each lane reads from itself.
s/lane_of\(y, tile_top \+ x\)/lane_of(x, tile_top + y)/
