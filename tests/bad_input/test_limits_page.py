"""The tables in docs/limits.md agree with the code."""

import re
from importlib import import_module
from pathlib import Path

import pytest

from turnpost.engine import registry
from turnpost.rules.conquest.maps.builder import LIMITS
from turnpost.saves import civ5, civ6
from turnpost.service.common import quotas
from turnpost.service.inbox import acknowledge
from turnpost.settings import MEGABYTE, Settings

PAGE = Path(__file__).parents[2] / "docs" / "limits.md"

CONSTANTS = {
    "A body or a form": "http.bodies MAX_BODY",
    "Steps that `GET": "service.games.news MAX_STEPS",
    "Problems listed": "http.problems MAX_ERRORS",
    "Open event streams": "service.games.change_feed MAX_PER_PLAYER MAX_PER_PROCESS",
    "Factions and units": "rules.battle.options MAX_FACTIONS MAX_UNITS",
    "Times that one": "service.turns.rewind MAX_RECALLS",
    "Steps in a row": "service.turns.resolve MAX_UNATTENDED",
    "Child processes": "service.games.pool MAX_PROCESSES",
    "Characters of text that": "engine.judged MAX_TEXT",
    "Characters of a check": "service.judging.checks MAX_ANSWER",
    "Reports that one page": "web.judged MAX_TEXT",
    "Entrants of a": "service.competitions.entrants MAX_ENTRANTS MAX_ON_A_LADDER",
    "Rounds of a Swiss": "service.competitions.organising MAX_ROUNDS",
    "A player's games at once": "service.competitions.entrants MAX_GAMES_AT_ONCE",
    "Orders in a list": "engine.orders MAX_ORDERS",
    "Orders in a `regimes` list": "rules.regimes.checks MAX_LIST",
    "Rounds fought": "rules.battle.screen MAX_FIGHTS",
    "Characters in an order": "engine.order_parsing MAX_LINE",
    "A map file": "service.games.materials MAX_BYTES",
    "Width and height of a mask": "rules.conquest.maps.outlines.mask MAX_SIDE",
    "A scenario file": "rules.hexes.files MAX_BYTES",
    "Units in `front`": "rules.front.scenario MAX_UNITS",
    "The map in `regimes`": "rules.regimes.scenario.faults MAX_HEXES",
    "One regime": "rules.regimes.scenario.forces MAX_UNITS MAX_HQS",
    "A list of members": "http.bodies MAX_BODY",
    "Rows of a list": "service.members.sheet MAX_ROWS",
    "Welcomes of one import": "store.outbox PACE",
    "Webhooks": "service.outbox.webhooks MAX_WEBHOOKS",
    "Seats that one browser": "http.cookies MAX_SEATS",
    "An attached save": "service.outbox.letters.turn MAX_ATTACHMENT",
    "Events told": "service.outbox.letters.turn MAX_EVENTS",
    "Helps in a row": "service.inbox.acknowledge MAX_HELPS",
    "Messages told": "service.outbox.letters.message MAX_DIGEST",
    "Commands and messages": "service.inbox.table_commands MAX_COMMANDS",
    "A message, as sent": "mail.incoming.mime MAX_BYTES",
    "Its text": "mail.incoming.parts MAX_TEXT",
}


def stated():
    """Each row's numbers, by its words."""
    rows = [line.split("|") for line in PAGE.read_text().splitlines() if line.startswith("| ")]
    return {
        what.strip(): [
            int(digits.replace(",", "")) * (MEGABYTE if unit else 1)
            for digits, unit in re.findall(r"(\d+(?:,\d{3})*)( MB)?", most)
        ]
        for _, what, most, *_ in rows
    }


def row(start):
    (numbers,) = [numbers for what, numbers in stated().items() if what.startswith(start)]
    return numbers


@pytest.mark.parametrize("start", CONSTANTS)
def test_a_row_has_the_numbers_of_its_constants(start):
    module, *names = CONSTANTS[start].split()
    assert row(start) == [getattr(import_module(f"turnpost.{module}"), name) for name in names]


def test_every_quota_has_a_row_in_the_words_of_its_refusal():
    found = [
        one for one in (vars(quotas) | vars(acknowledge)).values() if type(one) is quotas.Quota
    ]
    assert quotas.GAMES in found
    rows = {what.lower(): numbers for what, numbers in stated().items()}
    assert {one.what: rows.get(one.what) for one in found} == {q.what: [q.limit] for q in found}


def test_the_rows_of_settings_seats_and_maps_are_right():
    default = {name: field.default for name, field in Settings.model_fields.items()}
    assert row("Requests a minute") == [default["rate_limit"]]
    assert row("An uploaded save") == [default["max_file_mb"] * MEGABYTE]
    assert row("The header of a") == [civ5.MAX_HEADER, civ6.MAX_HEADER]
    assert row("Seconds that the rules") == [default["rules_seconds"]]
    assert row("Days of vacation") == [default["vacation_days"]]
    assert row("A map's contents") == list(LIMITS.values())
    seats = {name: registry.rule_set(name).seat_range[1] for name in registry.names()}
    assert {*row("Seats in `conquest`")} == {seats["conquest"], seats["battle"], seats["relay"]}
    assert row("Seats in `regimes`") == [seats["regimes"], seats["front"]]
