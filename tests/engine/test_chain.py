"""What the chain hashes is spelled out, so that a new field can't break an old record."""

import shutil
import subprocess
import sys
from dataclasses import fields
from gzip import decompress
from pathlib import Path
from typing import get_args

import turnpost
from turnpost.engine import Event, Glimpse, chain
from turnpost.engine.inputs import Input, OrderList

KEPT = Path(__file__).parents[1] / "releases" / "0.1.0" / "record.json.gz"
VERIFY = """
import sys
from turnpost.engine import inputs, record, verify
assert inputs.SetUp().added == 1
print(verify.verify(record.read_record(sys.stdin.buffer.read())).last_step)
"""


def test_the_kept_record_verifies_with_a_field_added_to_every_input_and_event(tmp_path):
    source, ignored = Path(turnpost.__file__).parent, shutil.ignore_patterns("__pycache__")
    engine = shutil.copytree(source, tmp_path / "turnpost", ignore=ignored) / "engine"
    for name, last_lines in {
        "inputs.py": ["    kind: Literal[", "    seconds: float"],
        "events.py": ["    routine: bool", "    kind: str | None"],
    }.items():
        lines = (engine / name).read_text().splitlines()
        grown = [
            f"{line}\n    added: int = 1" if line.startswith(tuple(last_lines)) else line
            for line in lines
        ]
        (engine / name).write_text("\n".join(grown))
    record = decompress(KEPT.read_bytes())
    done = subprocess.run(
        [sys.executable, "-c", VERIFY], cwd=tmp_path, input=record, capture_output=True
    )
    assert done.returncode == 0, done.stderr.decode()
    assert int(done.stdout) > 0


def test_no_field_is_left_out_of_the_chain_by_oversight():
    def names(kind):
        only_for_words = {"wording", "wording_audience", "logged", "taken_back_by"}
        return {field.name for field in fields(kind)} - only_for_words

    kinds = {kind.kind: names(kind) for kind in get_args(get_args(Input)[0])}
    assert {kind: set(hashed) for kind, hashed in chain.INPUT_FIELDS.items()} == kinds
    assert chain.INPUT_FIELDS["orders"]["lists"]["__all__"] == names(OrderList)
    assert set(chain.EVENT_FIELDS) == names(Event)
    assert chain.EVENT_FIELDS["glimpses"]["__all__"] == names(Glimpse)
