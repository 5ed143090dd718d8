# The graph is never launched.
/hipGraphLaunch/d
