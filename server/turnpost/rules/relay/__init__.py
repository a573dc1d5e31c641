"""Any game's save file, passed round the table."""

from turnpost.rules.relay.ruleset import Relay
