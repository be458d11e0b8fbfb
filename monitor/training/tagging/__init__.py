"""The recipe of the shipped tagger of facts: `python -m monitor.training.tagging DATA_DIR`."""
