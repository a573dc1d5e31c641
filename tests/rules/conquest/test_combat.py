from statistics import mean, pvariance

import pytest

from turnpost.engine import Dice
from turnpost.rules.conquest.combat import Combat
from turnpost.rules.conquest.options import Options


def kills(attackers, fights=2000, **options):
    combat = Combat(Options(**options), Dice("combat"))
    return [combat.fight(attackers, attackers).defenders_lost for _ in range(fights)]


def test_weighted_rounding_goes_up_with_the_fraction_as_its_chance():
    killed = kills(3, rounding="weighted")
    assert set(killed) == {1, 2}
    assert mean(killed) == pytest.approx(1.8, abs=0.03)


@pytest.mark.parametrize("luck", [0.25, 1])
def test_luck_mixes_the_expected_kills_with_a_binomial(luck):
    killed = kills(1000, luck=luck)
    assert mean(killed) == pytest.approx(600, abs=1.5)
    assert pvariance(killed) == pytest.approx(luck**2 * 1000 * 0.6 * 0.4, rel=0.1)


def test_a_billion_armies_fight_with_full_luck():
    killed = kills(10**9, fights=20, luck=1)
    assert len(set(killed)) > 1
    assert all(abs(one - 6 * 10**8) < 10**5 for one in killed)


def test_kills_are_exact_beyond_what_a_float_holds():
    combat = Combat(Options(), Dice("combat"))
    assert combat.fight(10**17 + 5, 10**18).defenders_lost == 6 * 10**16 + 3
