# The host does not wait for the streams.
/hipStreamSynchronize/d
