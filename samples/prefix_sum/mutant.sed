# Tiles know nothing of those before them.
s/\+= before_tile \+ before_run/+= before_run/
