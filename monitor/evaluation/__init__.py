"""The papers' protocols and baselines."""
