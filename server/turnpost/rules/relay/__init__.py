"""Any game's save file, passed round the table."""

from turnpost.rules.relay.ruleset import Relay
from turnpost.rules.relay.sides import refusal

__all__ = ["Relay", "refusal"]
