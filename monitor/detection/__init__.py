"""Tasks, the detector, its results and its models."""
