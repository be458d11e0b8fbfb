"""Making a model: from labels or examples, and the starters."""
