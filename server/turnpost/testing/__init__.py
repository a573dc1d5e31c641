"""For testing rule sets, ours and other people's, without a server."""

from turnpost.testing.conformance import Conformance
from turnpost.testing.play import registered
from turnpost.testing.table import Table

__all__ = ["Conformance", "Table", "registered"]
