import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from turnpost.club.ratings import Rating, Side, rate


def figures(ratings):
    return {name: (round(one.mu, 6), round(one.sigma, 6)) for name, one in ratings.items()}


def test_four_newcomers_get_the_models_figures():
    ratings = {}
    for sides, expected in [
        ([("A", 1), ("B", 2)], {"A": (27.635389, 8.065901), "B": (22.364611, 8.065901)}),
        ([("A", 1), ("C", 1)], {"A": (27.382952, 7.824805), "C": (25.269453, 8.058128)}),
        (
            [("BC", 1), ("AD", 2)],
            {
                "A": (25.357058, 7.691796),
                "B": (24.517256, 7.920465),
                "C": (27.417952, 7.913116),
                "D": (22.702258, 8.172365),
            },
        ),
    ]:
        after = rate([Side(list(players), place) for players, place in sides], ratings)
        assert figures(after) == expected
        ratings |= after
    assert [ratings[name].games for name in "ABCD"] == [3, 2, 2, 1]


def test_a_rating_is_sixty_times_mu_and_provisional_until_the_tenth_game():
    assert (Rating().rating, Rating(27.635389).rating) == (1500, 1658)
    assert [Rating(games=games).provisional for games in (9, 10)] == [True, False]


def test_one_side_alone_is_not_rated():
    assert rate([Side(["A", "B"], 1)], {}) == {}


@settings(derandomize=True, max_examples=40, deadline=None)
@given(st.lists(st.integers(1, 5), min_size=2, max_size=40))
def test_among_newcomers_a_better_place_is_a_better_rating_and_a_crowd_is_one_game(places):
    sides = [Side([str(seat)], place) for seat, place in enumerate(places)]
    after = list(rate(sides, {}).values())
    for place, rating in zip(places, after, strict=True):
        assert rating.sigma == pytest.approx(8.065901)
        for other_place, other in zip(places, after, strict=True):
            assert (place < other_place) == (rating.mu > other.mu + 1e-9)
