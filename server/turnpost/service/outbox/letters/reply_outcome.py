"""What came of a reply, as it is stored with the notice of its receipt."""

from dataclasses import dataclass, field
from typing import Any, Literal

from pydantic import TypeAdapter

from turnpost.store.codes import Topic

Verdict = Literal[
    "accepted",
    "refused",
    "no_orders",
    "no_file",
    "overtaken",
    "closed",
    "not_now",
    "joined",
    "joined_before",
    "not_joined",
    "begun",
    "begun_before",
    "not_begun",
    "surrendered",
    "unreadable",
    "wrong_sender",
    "commands",
]


@dataclass(frozen=True)
class CommandOutcome:
    subject: str
    text: str
    quoted: list[str] = field(default_factory=list)

    @staticmethod
    def failed(subject: str, error: Exception) -> "CommandOutcome":
        cause = str(error)
        return CommandOutcome(subject, f"{subject}: {cause}{'' if cause.endswith('?') else '.'}")


@dataclass
class ReplyOutcome:
    verdict: Verdict
    step: int
    cause: str = ""
    understood: list[str] = field(default_factory=list)
    ignored: list[str] = field(default_factory=list)
    problems: list[tuple[str, str]] = field(default_factory=list)
    """Each with the line that it is about, if any."""
    file: str = ""
    note: str = ""
    answer: str = ""
    """The judge's."""
    winmail: bool = False
    asks_surrender: bool = False
    alone: bool = False
    """The seat was its step's one actor, so no turn mail follows if it is to act alone again."""
    closed_the_step: bool = False
    began: bool = False
    """The reply began the seat's turn, whatever came of the orders in it."""
    commands: list[CommandOutcome] = field(default_factory=list)
    status: bool = False
    help: bool = False
    helps: int = 0
    """How many receipts in a row, down to this one, only gave the help."""
    proposal: str = ""
    """The one that the answered mail was about. A reply to the receipt can vote on it too."""

    @property
    def topic(self) -> Topic:
        topic: Topic = {"helps": self.helps} if self.helps else {}
        return {**topic, "proposal": self.proposal} if self.proposal else topic

    @property
    def moves_the_game_on(self) -> bool:
        acted = self.closed_the_step or self.began
        return acted or self.verdict in {"joined", "begun", "surrendered"}

    def to_json(self) -> dict[str, Any]:
        return {"receipt": _OUTCOME.dump_python(self, mode="json", exclude_defaults=True)}

    @staticmethod
    def from_json(data: dict[str, Any]) -> "ReplyOutcome":
        return _OUTCOME.validate_python(data["receipt"])


_OUTCOME = TypeAdapter(ReplyOutcome)

UNCHANGED = "Nothing was changed."
# For each verdict, the subject and the first paragraph.
WORDS: dict[Verdict, tuple[str, str]] = {
    "accepted": ("{What} accepted: {where}", "Your {what} for {where} {is} in."),
    "refused": (
        "{What} refused: {where}",
        "Your {what} for {where} {was} refused, and nothing was changed. "
        "Please mend what is listed below, and reply with {all_of_it} again.",
    ),
    "no_orders": (
        "No orders found: {where}",
        f"Your reply held no orders. {UNCHANGED} "
        "Write them above the quoted mail, one on each line.",
    ),
    "no_file": (
        "No file found: {where}",
        f"Your reply had no save file attached. {UNCHANGED} "
        "A picture within the text counts as none.",
    ),
    "overtaken": (
        "Your later {what} kept: {where}",
        "This reply was written before the {what} that you last sent for {where}, but came "
        f"later. {UNCHANGED} If you want this one after all, send it again.",
    ),
    "closed": (
        "Too late for {where}",
        f"You answered a mail about {{where}}, and that move has closed. {UNCHANGED}",
    ),
    "not_now": ("Nothing was changed", f"Your reply can't be taken now: {{cause}}. {UNCHANGED}"),
    "joined": ("You have joined", "You have joined. You will get a mail when it is your move."),
    "joined_before": ("You have joined", "You had joined already."),
    "not_joined": (
        "You haven't joined yet",
        "You haven't joined yet. To do so, reply with the word join, alone on a line.",
    ),
    "begun": ("You have begun: {where}", "You have begun {where}."),
    "begun_before": ("You have begun: {where}", "You had begun {where} already."),
    "not_begun": (
        "Please begin first: {where}",
        f"The position is hidden, and no orders count, until you begin. {UNCHANGED} "
        "Reply with the word begin, alone on a line.",
    ),
    "surrendered": ("You have surrendered", "You have surrendered, and are out of the game."),
    "unreadable": (
        "Your reply couldn't be read",
        f"Your reply couldn't be read: {{cause}}. {UNCHANGED} "
        "Send it again, or use the link below.",
    ),
}
