"""The page, and the requests behind it."""
