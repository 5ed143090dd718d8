# The pivot tile is used before it is solved.
/solve_pivot<<</d
