"""The steps of the game loop, by subject. `sequence.py` has their order."""
