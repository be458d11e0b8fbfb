"""Builds the files in monitor/data/places. `make places` fetches the sources and runs it."""
