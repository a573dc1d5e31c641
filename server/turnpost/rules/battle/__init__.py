"""A mass battle run by a game master, after the battle screen of Seeds of Wars."""

from turnpost.rules.battle.ruleset import Battle
