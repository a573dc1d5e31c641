"""Which game a file is for."""

import random

import pytest

from turnpost.cli.client.watching.sorting import Claim, owner
from turnpost.saves import CutShort, Save


def save(sides, turn=5, game="civ6"):
    return Save(game=game, turn=turn, to_move=[0], sides=list(sides))


EAST = Claim("e", "East", save("AB"), "*", "east.sav")
WEST = Claim("w", "West", save("CD"), "*", "west.sav")
TWIN = Claim("t", "Twin", save("AB"), "*")
YOUNG = Claim("y", "Young", save("AB", 1), "*", "young.sav")
NEW = Claim("n", "New", is_new=True)
WAR = Claim("a", "War", None, "*.sav", "war.sav")
PEACE = Claim("p", "Peace", None, "*.sav", "peace.sav")


@pytest.mark.parametrize(
    ("claims", "name", "reading", "expected"),
    [
        ([EAST, WEST], "x.sav", save("CD", 6), WEST),
        ([EAST, WEST], "east.sav", save("CD"), WEST),
        ([EAST, WEST], "east.sav", save("EF"), "fits none"),
        ([EAST], "x.sav", save("AB", game="civ5"), "fits none"),
        ([EAST], "east.sav", None, "fits none"),
        ([EAST], "east.sav", CutShort(game="civ6"), "cut short"),
        ([EAST], "x.sav", save("AB", 7), "from turn 7"),
        ([EAST], "east.sav", save("AB", 7), EAST),
        ([EAST, TWIN], "x.sav", save("AB"), "East or Twin"),
        ([EAST, TWIN], "EAST.SAV", save("AB"), EAST),
        ([EAST, WAR], "x.sav", save("AB"), "East or War"),
        ([YOUNG, NEW], "x.sav", save("AB", 1), "New or Young"),
        ([EAST, NEW], "x.sav", save("EF", 1), "if it is the first save of New"),
        ([EAST, NEW], "x.sav", save("AB"), EAST),
        ([WAR, PEACE], "x.sav", None, "Peace or War"),
        ([WAR, PEACE], "peace.sav", None, PEACE),
        ([WAR, EAST], "x.sav", None, WAR),
        ([WAR, NEW], "x.txt", None, "fits none"),
    ],
)
def test_a_file_goes_to_the_only_game_that_it_can_be_for(claims, name, reading, expected):
    found = owner(claims, name, reading)
    assert expected in found if isinstance(expected, str) else found == expected


def test_a_save_under_a_new_name_never_goes_to_another_game():
    dice, sent = random.Random(17), 0
    for _ in range(500):
        claims = [
            Claim(str(n), str(n), save(dice.sample("ABC", 2), dice.randint(1, 4)), "*", f"{n}.sav")
            for n in range(dice.randint(1, 5))
        ]
        played = dice.choice(claims)
        move = save(played.latest.sides, played.latest.turn + dice.randint(0, 1))
        found = owner(claims, "new.sav", move)
        assert found == played or "could be for" in found
        sent += found == played
    assert 100 < sent < 500
