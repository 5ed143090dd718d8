# The tile is read as it was written. tests/course/generated-code.bats checks the padding.
s/= tile\[x \* pitch \+ y\]/= tile[y * pitch + x]/
