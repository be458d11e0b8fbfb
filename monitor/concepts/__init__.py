"""Finding mentions in a post, and cleaning its text with their offsets kept."""
