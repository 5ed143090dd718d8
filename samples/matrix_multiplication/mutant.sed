# Needs hip-sim: without the barrier after the sums, a GPU can be right by luck.
/sums\[i\]\[j\] \+=/{n;d}
