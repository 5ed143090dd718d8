# Bars end where the whole timeline starts.
s/double end = collect_microseconds\(origin, span->end\)/double end = 0 * collect_microseconds(origin, span->end)/
