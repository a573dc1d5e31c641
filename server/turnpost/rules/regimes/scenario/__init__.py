"""Scenario files: what they may hold, what is wrong with one, and the part that is public."""
