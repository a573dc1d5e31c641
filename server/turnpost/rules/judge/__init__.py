"""Any game that an outside program works out."""

from turnpost.rules.judge.ruleset import Judge

__all__ = ["Judge"]
