# The library is not asked to square.
/check_library_call\(hips_square/d
