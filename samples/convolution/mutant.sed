# The halo above the tile is left empty.
s/= row < rows && col < cols \?/= y >= RADIUS \&\& row < rows \&\& col < cols ?/
