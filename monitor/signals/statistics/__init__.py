"""The detectors. They work on arrays of counts, and know nothing of posts or of the state."""
