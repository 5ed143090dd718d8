# No lane reads another.
s/__shfl\(mine, .*\);/mine;/
