"""Learners: arrays in, arrays out, by scikit-learn's conventions."""
