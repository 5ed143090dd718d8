# Every block throws the same darts.
s/mine \+= dart_hits\(dart\)/mine += dart_hits(dart - blockIdx.x * BLOCK_SIZE)/
