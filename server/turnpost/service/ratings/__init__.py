"""Ratings: counting rated games, and showing each pool's table and each player's history."""
