# The threads of a block are not added up.
s/hips_block_sum\(mine\)/mine/
