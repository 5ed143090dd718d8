# Copies instead of transposing.
s/output\[col \* rows \+ row\]/output[row * cols + col]/
