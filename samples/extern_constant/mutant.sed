# The constant is never set.
/HIP_CHECK\(set_line/d
