EXTRA_DIST += bench/transpose/.flake8 bench/transpose/chart.py bench/transpose/peers.py
