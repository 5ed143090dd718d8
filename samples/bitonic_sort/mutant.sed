# Needs hip-sim: without the barrier between steps, a GPU can be right by luck.
/order_pair\(tile/{n;d}
