# A plain increment.
s/atomicAdd\(&(bins\[word >> shift & 0xff\]), 1\)/\1++/
