"""Simultaneous orders on a map of territories."""

from turnpost.rules.conquest.rule_set import Conquest

__all__ = ["Conquest"]
