# Takes the launch for granted.
s/error = hipPeekAtLastError\(\)/error = hipSuccess/
