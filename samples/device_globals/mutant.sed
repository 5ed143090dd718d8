# The host's value never reaches the variable.
/HIP_CHECK\(set_fee/d
