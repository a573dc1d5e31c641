"""Finished games: their results, the admin's corrections, and replays."""
