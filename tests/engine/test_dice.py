from collections import Counter
from fractions import Fraction
from statistics import mean, pstdev

import pytest
from hypothesis import given
from hypothesis import strategies as st

from turnpost.engine import Dice


def rolls(seed, label):
    dice = Dice(seed, label)
    return [dice.roll(20) for _ in range(20)]


def test_rolls_depend_on_the_seed_and_the_label_alone():
    assert rolls("a", "1") == rolls("a", "1")
    assert rolls("b", "1") != rolls("a", "1") != rolls("a", "2")


def test_every_shuffle_is_as_likely():
    dice = Dice("seed")
    counts = Counter(tuple(dice.shuffled("abc")) for _ in range(6000))
    assert len(counts) == 6
    assert all(900 < count < 1100 for count in counts.values())


@pytest.mark.parametrize("trials", [10, 1000, 10**9])
def test_binomial_has_the_right_mean_and_spread(trials):
    dice = Dice("seed")
    draws = [dice.binomial(trials, Fraction(3, 5)) for _ in range(400)]
    spread = (trials * 0.6 * 0.4) ** 0.5
    assert abs(mean(draws) - trials * 0.6) < spread / 5
    assert pstdev(draws) == pytest.approx(spread, rel=0.12)


@given(st.integers(0, 10**9), st.fractions(0, 1))
def test_binomial_stays_in_range(trials, odds):
    assert 0 <= Dice("seed").binomial(trials, odds) <= trials
