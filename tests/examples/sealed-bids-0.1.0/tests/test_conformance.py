from pathlib import Path

from sealed_bids import SealedBids

from turnpost.testing import Conformance


class TestSealedBids(Conformance):
    rule_set = SealedBids
    seats = ("A", "B", "C")
    golden = Path(__file__).with_name("golden.txt")

    def plant(self, secret):
        table = self.table(coins=10_000)
        table.play({"A": f"bid {secret}", "B": "bid 1", "C": "pass"})
        table.play({"A": "bid 2", "B": "bid 3"})
        return table, "B"
