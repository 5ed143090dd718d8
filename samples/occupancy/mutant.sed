# The calculation is not told about shared memory.
s/^( +)shared_bytes\)\);/\10));/
