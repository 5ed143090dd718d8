# No interpolation.
s/hipFilterModeLinear/hipFilterModePoint/
