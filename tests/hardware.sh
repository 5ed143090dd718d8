#!/bin/sh
# One result, which says whether `make check` ran on a real GPU, and if not, why.
read -r state reason <"${top_builddir:?}/tests/hardware.txt"
echo 1..1
if [ "$state" = usable ]; then
    echo "ok 1 - the tests ran on $reason"
else
    echo "ok 1 - the tests ran on a GPU # SKIP $reason"
fi
