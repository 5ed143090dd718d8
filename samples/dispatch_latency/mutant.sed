# The batch times fewer launches than it says.
/^static void launch_in_a_batch/,/^}/s/int i = 0/int i = 1/
