"""A small judge in shell, for tests of the server's side."""

import json

TALLY = r"""
case $1 in
check)
  if grep -qs BAD orders/*/*; then echo "line 1: BAD is no order"; exit 65; fi
  if grep -qs BOOM orders/*/*; then echo "the secret of the crash"; exit 3; fi
  echo "Read $(cat orders/*/* | wc -l) lines in $(ls orders/*)."
  exit 0;;
new) echo "hidden treasure" > state/hidden-map; : > state/log;;
turn)
  if grep -qs BOOM orders/*/*; then echo "choked on BOOM"; exit 1; fi
  cat orders/*/* >> state/log 2>/dev/null
  grep -hs '^{' orders/*/* > state/result && cp state/result result.json;;
esac
for folder in reports/[0-9]*; do
  seat=${folder#reports/}
  { echo "Seat $seat after $(wc -l < state/log) lines"; cat orders/$seat/* 2>/dev/null; } \
    > $folder/report-$seat.txt
done
cp game.json reports/all/game.json
"""
"""Each seat's report echoes its orders. A line of JSON among them becomes `result.json`."""

TALLIED = {"rules": "judge", "options": {"judge": "tally"}}


def install(data_dir, more="", *, first="", **fields):
    """`first` and `more` are shell lines to run before the rest and after it."""
    folder = data_dir / "judges"
    folder.mkdir(parents=True, exist_ok=True)
    script = "\n".join([first, TALLY, more, "exit 0"])
    chosen = {"title": "Tally", "command": ["sh", "-c", script, "tally"], "seats": [1, 40]}
    lines = [f"{name} = {json.dumps(value)}" for name, value in (chosen | fields).items()]
    (folder / "tally.toml").write_text("\n".join([*lines, "[settings]", 'size = "small"']))


async def reports(player, game, step):
    """A seat's files of that step, by name."""
    path = f"{game}/steps/{step}/files"
    names = [one["name"] for one in (await player.get(path))["items"]]
    return {name: (await player.request("GET", f"{path}/{name}")).content for name in names}


async def upload(player, game, step, name, data, status=None):
    path, query = f"{game}/steps/{step}/save", {"filename": name}
    return (await player.request("PUT", path, status, content=data, params=query)).json()
