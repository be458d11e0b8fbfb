"""Outbreak signals in the daemon: posts -> tallies on `counts` -> each worker's state -> `signals`."""
