"""Posts from what collectors export, by rules that hold across tools."""
