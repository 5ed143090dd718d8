# Without the barrier, ten rounds over the whole GPU do not stay in step.
/grid\.sync\(\);/d
