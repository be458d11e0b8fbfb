"""The report of one day: gathering it, drawing it as one HTML file, and sending it."""
