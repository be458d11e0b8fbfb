"""Rebuilding the shipped starter models: `python -m monitor.starters FOLDER`."""
