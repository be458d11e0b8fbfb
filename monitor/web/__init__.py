"""The page in the browser, and the requests behind it."""
