"""Orders as lines of text."""
