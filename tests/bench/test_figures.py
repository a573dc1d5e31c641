import pytest

from bench.rig.figures import Figure, interleave, p99, ratio


@pytest.mark.parametrize(("count", "expected"), [(1, 1), (99, 99), (100, 99), (1000, 990)])
def test_p99_is_the_nearest_rank(count, expected):
    assert p99(range(count, 0, -1)) == expected


def test_a_ratio_is_the_median_of_the_rounds_own_ratios():
    figure = ratio("speed", [(10, 5), (30, 10), (20, 40)], "ms")
    assert figure.value == 2
    assert figure.detail == "20.0 against 10.0 ms; 3 rounds from 0.50 to 3.00"
    assert ratio("speed", [(9, 1), (2, 2), (12, 4)], "ms").value == 3


@pytest.mark.parametrize(
    ("value", "target", "words"),
    [
        (1.5, {"at_least": 1.5}, "at least 1.5 met"),
        (1.49, {"at_least": 1.5}, "at least 1.5 missed"),
        (0, {"at_most": 0}, "at most 0 met"),
        (1, {"at_most": 0}, "at most 0 missed"),
        (7, {}, ""),
    ],
)
def test_a_figure_stands_beside_its_target(value, target, words):
    figure = Figure("speed", value, **target)
    assert str(figure).split()[2:] == words.split()
    assert figure.missed == words.endswith("missed")


async def test_sides_take_turns_to_go_first_and_the_first_round_is_dropped():
    calls = []

    def side(name):
        async def run():
            calls.append(name)
            return f"{name}{len(calls)}"

        return run

    assert await interleave(2, side("a"), side("b")) == [("a4", "b3"), ("a5", "b6")]
