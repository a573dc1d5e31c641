"""`turnpost watch`: at each move, fetch the file, wait for the new save, and pass that on."""

from turnpost.cli.client.watching.command import watch

__all__ = ["watch"]
