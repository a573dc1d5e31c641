"""What the players were told and what was done to the server, kept outside the server."""

from collections import Counter, defaultdict
from dataclasses import dataclass, field


@dataclass(frozen=True)
class Receipt:
    step: int
    seat: str
    digest: str
    """Of what the player sent, worked out on the player's side."""
    committed_at: str
    as_played: str | None = None
    """The digest in the journal, where that is another: a judge gets a text as a file."""


@dataclass
class Ledger:
    games: dict = field(default_factory=dict)
    """The kind of each game whose creation was acknowledged, by id."""
    cups: set = field(default_factory=set)
    """The ids of the competitions whose creation was acknowledged."""
    receipts: dict = field(default_factory=lambda: defaultdict(list))
    saves: dict = field(default_factory=lambda: defaultdict(list))
    fetched: dict = field(default_factory=dict)
    """When a player first asked for a save, by game, step and name."""
    bounced: dict = field(default_factory=dict)
    """By the key of each mail that came back: its game's name, and when the server knew."""
    replies: dict = field(default_factory=dict)
    """By game: the seat, and the digest of the list that it left in the mailbox for step 1."""
    outages: list = field(default_factory=list)
    """From when to when, in seconds since the epoch, nobody could have played."""
    count: Counter = field(default_factory=Counter)
    findings: dict = field(default_factory=lambda: defaultdict(list))
    """Broken promises, by the name of their check."""

    def find(self, check, text):
        self.findings[check].append(text)

    def report(self):
        lines = [f"{number:8}  {what}" for what, number in sorted(self.count.items())]
        for check, texts in self.findings.items():
            lines += [f"FAILED {check}, {len(texts)} times:", *(f"  {t}" for t in texts[:5])]
        return "\n".join(lines if self.findings else [*lines, "Every check passed."])
