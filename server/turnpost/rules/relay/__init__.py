"""Any game's save file, passed round the table."""

from turnpost.rules.relay.rules import Relay

__all__ = ["Relay"]
