"""Learning while it runs: labels, the pool of unlabelled posts, gated rounds, and which version serves."""
