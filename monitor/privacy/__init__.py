"""What may be kept of people: hashed authors, deletions and edits, retention, and aggregate mode."""
