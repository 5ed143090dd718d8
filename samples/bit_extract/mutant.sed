# Shifts, but does not cut the field off.
s/__bitextract_u32\(words\[i\], offset, width\)/((unsigned)words[i] >> offset)/
