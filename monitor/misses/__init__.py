"""What the keywords miss: a sample of the other posts, the reports found in it, and the words to add."""
