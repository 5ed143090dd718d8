# The library is not called.
s/hips_square_me\(input\[i\]\)/input[i]/
