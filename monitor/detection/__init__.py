"""Judging: tasks, models, and the results and alerts that they give."""
