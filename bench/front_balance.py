"""Two bots play a `front` scenario under many seeds: who wins, and what the games see.

python -m bench.front_balance [--scenario amber-coast] [--seeds 20]
"""

import argparse
import sys
import time
from collections import Counter

from turnpost.engine import GameOver
from turnpost.rules.front import Front
from turnpost.testing.table import Table

EXPECTED = ("air_combat", "naval_combat", "cut_off", "initiative_change")


def play(scenario: str, seed: str) -> tuple[str, Counter[str]]:
    """The winning side's name or `stalemate`, and how often each kind of event occurred."""
    table = Table(Front, options={"scenario": scenario}, seed=seed)
    seen, initiative = Counter[str](), 0
    while not isinstance(table.phase, GameOver):
        seen.update(event.kind for event in table.play_bots().events)
        holder = table.state.initiative
        if holder != initiative:
            seen["initiative_change"] += 1
        initiative = holder
    winners = [table.rules.material.sides[seat].name for seat in table.phase.winners]
    return winners[0] if winners else "stalemate", seen


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--scenario", default="amber-coast")
    parser.add_argument("--seeds", type=int, default=20)
    args = parser.parse_args()

    started = time.process_time()
    games = [play(args.scenario, str(seed)) for seed in range(args.seeds)]
    results = Counter(result for result, _ in games)
    events = sum((seen for _, seen in games), Counter[str]())
    print(", ".join(f"{result} {count}" for result, count in results.most_common()))
    print(f"{(time.process_time() - started) / args.seeds:.1f} s of CPU a game\n")
    print(f"{'event':<20}{'games':>6}{'times':>8}")
    for kind, count in sorted(events.items()):
        print(f"{kind:<20}{sum(kind in seen for _, seen in games):>6}{count:>8}")
    both_win = len(results.keys() - {"stalemate"}) == 2
    return 0 if both_win and all(events[kind] for kind in EXPECTED) else 1


if __name__ == "__main__":
    sys.exit(main())
