"""The pure core: what a rule set must provide, and how a game moves from step to step.

Everything that the author of a rule set needs is importable from here.
"""

from turnpost.engine.contract import RuleSet
from turnpost.engine.dice import Dice
from turnpost.engine.drawing import Drawing
from turnpost.engine.events import Event, Glimpse, Outcome, Report, SeatFile, seat_ref
from turnpost.engine.judged import JudgedRules, JudgeOptions, TextOrder
from turnpost.engine.material import Material
from turnpost.engine.models import Count, Model, Name, OrderModel
from turnpost.engine.orders import FileOrder, ProposedEnd, Submission
from turnpost.engine.phase import GameOver, Gate, Phase
from turnpost.engine.problems import Problem, Refusal
from turnpost.engine.rulings import FileRef, Ruling
from turnpost.engine.seats import Seat, SeatInfo
from turnpost.engine.text import NameIndex, decode, fold
from turnpost.engine.validation import explained

__all__ = [
    "Count",
    "Dice",
    "Drawing",
    "Event",
    "FileOrder",
    "FileRef",
    "GameOver",
    "Gate",
    "Glimpse",
    "JudgeOptions",
    "JudgedRules",
    "Material",
    "Model",
    "Name",
    "NameIndex",
    "OrderModel",
    "Outcome",
    "Phase",
    "Problem",
    "ProposedEnd",
    "Refusal",
    "Report",
    "RuleSet",
    "Ruling",
    "Seat",
    "SeatFile",
    "SeatInfo",
    "Submission",
    "TextOrder",
    "decode",
    "explained",
    "fold",
    "seat_ref",
]
