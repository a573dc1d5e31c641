"""A two-sided hex wargame with an initiative sequence. `sequence.py` is the place to start."""

from turnpost.rules.front.ruleset import Front
