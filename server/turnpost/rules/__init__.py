"""The rule sets that ship with Turnpost."""
