# Needs hip-sim: without the barrier, a GPU can be right by luck.
/__syncthreads/d
