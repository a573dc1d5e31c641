import csv

from tests.shared import DATA, needs_shared_data
from turnpost.club import standings
from turnpost.club.matches import History, Match, Outcome

EXERCISE = DATA / "tournaments/fide-exercise-2023.csv"
OUTCOMES = {"+": Outcome.FIRST, "=": Outcome.DRAW, "-": Outcome.SECOND}


def figures(rows):
    """From a cross table in FIDE's notation: points, Buchholz and Sonneborn-Berger, by player."""
    matches = []
    for player, *cells in rows:
        for round, cell in enumerate(cells, 1):
            outcome, how, other = OUTCOMES[cell[0]], cell[1], cell[2:]
            if cell.endswith("BYE"):
                matches.append(Match("", round, (player,), outcome, walkover=True))
            elif how == "W" or cell.startswith("+F"):
                matches.append(Match("", round, (player, other), outcome, walkover=how == "F"))
    table = standings.of_swiss(History([row[0] for row in rows], matches))
    by_number = sorted(table, key=lambda row: int(row.player))
    columns = zip(*((row.points, *row.tie_breaks.values()) for row in by_number), strict=True)
    return [" ".join(f"{figure:g}" for figure in column) for column in columns]


@needs_shared_data
def test_fides_exercise():
    assert figures(list(csv.reader(EXERCISE.read_text().splitlines()))[1:]) == [
        "3.5 4 3.5 3.5 2.5 3 1.5 2.5 1.5 1 2.5 2 1.5 2 2 3.5",
        "12.5 13 15.5 15 8.5 12 14.5 13.5 9 13 13.5 11.5 14 11 12 12.5",
        "8 9.5 10.5 9.75 4.25 6.5 3.25 5.25 2.25 1.5 5.75 4 4.25 4.5 3.5 7.25",
    ]


def test_unplayed_rounds_count_against_a_dummy_and_a_leavers_as_draws():
    rows = ["1 +W3 =W2", "2 +W4 =B1", "3 -B1 --", "4 -B2 +BYE"]
    assert figures([row.split() for row in rows]) == [
        "1.5 1.5 0 1",
        "2 2.5 1.5 2.5",
        "1.25 1.75 0 1",
    ]
