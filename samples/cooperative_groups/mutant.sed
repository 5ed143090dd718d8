# Needs hip-sim: without the barriers, a GPU can be right by luck.
/group\.sync/d
