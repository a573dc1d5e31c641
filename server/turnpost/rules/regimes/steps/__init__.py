"""The steps of the game loop, by subject. `loop.py` puts them in sequence."""
