# A plain increment.
s/atomicAdd\(&summary->positives, 1\)/summary->positives++/
