"""Loading, changing and reading one game."""
