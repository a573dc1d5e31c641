"""For testing rule sets, ours and other people's, without a server."""

from turnpost.testing.table import Table

__all__ = ["Table"]
