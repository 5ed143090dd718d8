# The halo is not loaded.
s/input\[first \+ TILE_SIZE\]/0/
