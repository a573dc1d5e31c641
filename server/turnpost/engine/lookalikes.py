"""Telling chat from a line that was meant as an order, though the rules can't read it."""

import re
from collections.abc import Callable, Iterator
from dataclasses import dataclass, field
from functools import cached_property
from typing import Any

from rapidfuzz import process
from rapidfuzz.distance import OSA

from turnpost.engine.contract import Rules
from turnpost.engine.text import fold

MAX_TRIALS = 2000
"""How many guesses the rules are asked to parse for one list. A guess can take a millisecond."""

_WORD = re.compile(r"->|\d+(?:[.,:/-]\d+)+|\w+(?:['’]\w+)*")
_NUMBER = re.compile(r"x?\d+(?:[.,]\d+)*x?")
_STUCK = re.compile(r"(\d*)(\D+?)(?:['’]s)?(\d*)")
_LEAD_INS = {"i", "i'll", "will", "then", "and", "also", "now", "finally", "please"}
_COUNTERS = {"turn", "step"}


@dataclass
class _Signs:
    words: list[str] = field(default_factory=list)
    verbs: int = 0
    names: int = 0
    numbers: int = 0


class Lookalikes:
    """Takes tidy lines. The game's names are indexed only once a line needs them."""

    def __init__(self, rules: Rules, view: Any, is_order: Callable[[str], bool]) -> None:
        self._rules, self._view, self._is_order = rules, view, is_order
        self._trials = 0

    def resembles_order(self, line: str) -> bool:
        """It has a verb with a name or a number, or two names with a number, or hides an order."""
        signs = self._signs(line)
        if signs.verbs and (signs.names or signs.numbers):
            return True
        # An arrow stands in for the number, or for one of the names.
        joins = bool(signs.numbers) + ("->" in signs.words)
        if joins and signs.names + joins >= 3:
            return True
        if signs.names and signs.numbers and not self._verb_forms.isdisjoint(signs.words):
            return True
        # Without the game's names, only its parser can tell what a verb is followed by.
        if signs.verbs and (self._opens_with_verb(signs) or not self.names):
            return self._order_within(line) is not None
        might_lack_verb = len(signs.words) > 1 and (signs.numbers or signs.names > 1)
        return bool(might_lack_verb) and self._with_a_verb(line) is not None

    def is_unmistakable(self, line: str) -> bool:
        """A stricter test, for lines among prose that is full of the game's names and numbers."""
        signs = self._signs(line)
        if signs.verbs and (signs.names or signs.numbers) and self._order_within(line):
            return True
        if signs.words and _NUMBER.fullmatch(signs.words[0]) and self._with_a_verb(line):
            return True
        return ("->" in signs.words or self._opens_with_verb(signs)) and self.resembles_order(line)

    def is_plain(self, line: str) -> bool:
        """It has no number, and none of the game's verbs or names, even misspelt."""
        signs = self._signs(line)
        if signs.verbs or signs.names or signs.numbers:
            return False
        return not any(map(self._resembles_name, signs.words))

    def suggestion(self, line: str) -> str | None:
        return self._order_within(line) or self._with_a_verb(line)

    @cached_property
    def names(self) -> list[str]:
        return list(self._rules.order_names(self._view))

    @cached_property
    def _phrases(self) -> dict[str, bool | None]:
        """True for a name, False for an idiom, and None for the first words of either."""
        phrases: dict[str, bool | None] = {}
        for is_name, texts in ((False, ["your move", *self._rules.idioms]), (True, self.names)):
            for words in map(words_of, texts):
                for length in range(1, len(words)):
                    phrases.setdefault("".join(words[:length]), None)
                phrases["".join(words)] = is_name
        return phrases

    @cached_property
    def _verb_forms(self) -> set[str]:
        verbs = self._rules.verbs
        return {form for verb in verbs for form in (f"{verb}s", f"{verb.removesuffix('e')}ing")}

    def _signs(self, line: str) -> _Signs:
        signs = _Signs(words := [one for word in words_of(line) for one in self._unstuck(word)])
        at = 0
        while at < len(words):
            end, is_name = self._phrase_at(words, at)
            if end == at + 1 and words[at] in self._rules.verbs:
                signs.verbs += 1
            elif end == at + 1 and _NUMBER.fullmatch(words[at]):
                # "Turn 3" says when, and not how many.
                signs.numbers += not (at and words[at - 1] in _COUNTERS)
                signs.names += is_name and "->" in words[max(at - 1, 0) : at + 2]
            else:
                signs.names += is_name
            at = end
        return signs

    def _resembles_name(self, word: str) -> bool:
        self._trials += 1
        if self._trials > MAX_TRIALS:
            return True
        slips = 2 if len(word) > 5 else 1 if len(word) > 2 else 0
        near = process.extractOne(word, self._name_words, scorer=OSA.distance, score_cutoff=slips)
        return near is not None

    @cached_property
    def _name_words(self) -> list[str]:
        """Short words, such as the "of" in a long name, are too common to tell."""
        words = (words_of(name) for name in self.names)
        return list({word for name in words for word in name if len(word) > 3 or len(name) == 1})

    def _unstuck(self, word: str) -> list[str]:
        """A verb or name apart from a number or an 's, as in `deploy5` and "Bob's next"."""
        stuck = word not in self._phrases and _STUCK.fullmatch(word)
        if stuck and (stuck[2] in self._rules.verbs or self._phrases.get(stuck[2])):
            return list(filter(None, stuck.groups()))
        return [word]

    def _phrase_at(self, words: list[str], start: int) -> tuple[int, bool]:
        """Where the longest phrase that starts here ends, and whether it is a name."""
        found, joined = (start + 1, False), ""
        for at in range(start, len(words)):
            joined += words[at]
            if joined not in self._phrases:
                break
            if (is_name := self._phrases[joined]) is not None:
                found = at + 1, is_name
        return found

    def _opens_with_verb(self, signs: _Signs) -> bool:
        return (
            next((word for word in signs.words if word not in _LEAD_INS), "") in self._rules.verbs
        )

    def _order_within(self, line: str) -> str | None:
        verbs = (word for word in _WORD.finditer(line) if word[0].casefold() in self._rules.verbs)
        return self._first_order(line[verb.start() :] for verb in verbs)

    def _with_a_verb(self, line: str) -> str | None:
        return self._first_order(f"{verb} {line}" for verb in self._rules.verbs)

    def _first_order(self, guesses: Iterator[str]) -> str | None:
        while self._trials < MAX_TRIALS and (guess := next(guesses, None)):
            self._trials += 1
            if self._is_order(guess):
                return guess
        return None


def words_of(text: str) -> list[str]:
    """Without case, accents, punctuation, links and mail addresses."""
    kept = (part for part in text.replace("_", " ").split() if not ("://" in part or "@" in part))
    return _WORD.findall(" ".join(part.lower() if part.isascii() else fold(part) for part in kept))
