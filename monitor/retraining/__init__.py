"""Learning from live traffic: the pool, trusted labels, gated rounds and model versions."""
