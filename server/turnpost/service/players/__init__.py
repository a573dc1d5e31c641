"""A person, and their ways in."""
