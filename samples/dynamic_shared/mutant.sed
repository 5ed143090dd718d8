# Needs hip-sim: a GPU rounds shared memory up, and need not notice that none was asked for.
s/<<<grid, block, shared_bytes>>>/<<<grid, block, 0>>>/
