"""The conquest bot against the plain baseline, over seeded games. Fails below 80% of wins.

python -m bench.conquest_bot [--games 100] [--options '{"preset": "strategic_1v1"}'] [--map FILE]
"""

import argparse
import json
import sys
from pathlib import Path

from tests.rules.conquest.plain_bot import real_bot_wins
from turnpost.rules.conquest.maps import Maps


def main() -> int:
    parser = argparse.ArgumentParser(description=__doc__)
    parser.add_argument("--games", type=int, default=100)
    parser.add_argument("--options", type=json.loads, default={})
    parser.add_argument("--map", type=Path)
    given = parser.parse_args()
    material = given.map and Maps().read(given.map.read_bytes())
    wins = sum(real_bot_wins(number, given.options, material) for number in range(given.games))
    print(f"The bot won {wins} of {given.games} games.")
    return 0 if wins >= 0.8 * given.games else 1


if __name__ == "__main__":
    sys.exit(main())
