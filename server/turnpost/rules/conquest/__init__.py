"""Simultaneous orders on a map of territories."""

from turnpost.rules.conquest.ruleset import Conquest
