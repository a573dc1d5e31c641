"""Ratings, pairings and standings, as pure functions."""
