# The consumer does not wait.
/hipStreamWaitEvent/d
