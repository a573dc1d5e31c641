"""Small games for tests, most of them on this map:

Ash - Birch - Cedar - Dell        Coast (Dell, Hazel) pays 3,
 |      |       |      |          Marsh (Gum, Hazel) pays -2,
Elm -  Fir  -  Gum  - Hazel       and Woods (Ash, Birch, Elm, Fir) nothing.
"""

from dataclasses import replace

from turnpost.engine import SeatInfo, codec
from turnpost.rules.conquest import Conquest
from turnpost.rules.conquest.maps import Bonus, Map, Territory
from turnpost.testing.table import Table


def grid(names, columns, bonuses=()):
    """Ids go up in tens, so that no test passes by taking a number for an id."""

    def neighbours(n):
        sides = [m for m in (n - 1, n + 1) if m // columns == n // columns]
        return [10 * m + 10 for m in (*sides, n - columns, n + columns) if 0 <= m < len(names)]

    return Map(
        name="Grid",
        territories=[
            Territory(id=10 * n + 10, name=name, neighbors=neighbours(n))
            for n, name in enumerate(names)
        ],
        bonuses=[
            Bonus(id=n + 1, name=name, value=value, territories=members)
            for n, (name, value, members) in enumerate(bonuses)
        ],
    )


NAMES = ["Ash", "Birch", "Cedar", "Dell", "Elm", "Fir", "Gum", "Hazel"]
WOODS = grid(
    NAMES, 4, [("Coast", 3, [40, 80]), ("Marsh", -2, [70, 80]), ("Woods", 0, [10, 20, 50, 60])]
)


def seats_of(text):
    """`A/red B/blue C`: names, each perhaps with a team."""
    return [SeatInfo(*word.split("/")) for word in text.split()]


def position_of(text):
    """`Ash A 5, Birch neutral 2`."""
    return [
        {"territory": name, "owner": owner, "armies": int(armies)}
        for name, owner, armies in map(str.split, text.split(","))
    ]


def woods(position="Ash A 5, Dell B 5", seats="A B", seed="seed", **options):
    """A game from that position, with no income unless the options give one."""
    options = {"base_income": 0, "position": position_of(position), **options}
    return Table(Conquest, seats_of(seats), options, material=WOODS, seed=seed)


def alter(table, **changes):
    """Change fields of the table's state."""
    state = codec.dump_state(table.rules, replace(table.state, **changes))
    table.entries[-1] = replace(table.last, state=state)


def set_move_order(table, names):
    alter(table, cycle=[table.seat(name) for name in names])


def board_of(table):
    """`{id: (owner, armies)}`, with no fog."""
    state, owners = table.state, [*table.rules.names, "neutral"]
    return {
        territory.id: (owners[state.owners[n]], state.armies[n])
        for n, territory in enumerate(table.rules.material.territories)
    }


def movers(table, kind):
    """The seats of the last step's events of one kind, as one string."""
    return "".join(event["seat"] for event in table.report() if event["kind"] == kind)
