"""Regime after regime on a hex map, with a fixed loop of upkeep and scripted events between."""

from turnpost.rules.regimes.ruleset import Regimes
