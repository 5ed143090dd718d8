# Every thread takes itself for the first of its block.
s/greet\(blockIdx.x, threadIdx.x\)/greet(blockIdx.x, 0)/
