# No path may lead through the vertices of the first pivot tile.
s/unsigned pivot = 0;/unsigned pivot = 1;/
