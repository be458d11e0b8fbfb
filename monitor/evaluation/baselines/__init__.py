"""What Co-Decomp is compared with."""
