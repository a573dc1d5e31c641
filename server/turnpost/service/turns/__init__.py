"""Commit, resolve, and open the next step."""
