"""Competitions: organising and entering one, running it, and showing how it stands."""
