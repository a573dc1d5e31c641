"""The judges that come with Turnpost, each played in a club."""

import json
import re
import subprocess
from pathlib import Path

import pytest

from tests.harness.post import ADDRESS, alerts, answer, on_one_database, turn_mails
from tests.harness.processes import turnpost
from tests.judges.guide import install_lowest, needs_jq
from tests.judges.scripts import ATLANTIS, needs_bubblewrap, unit_in

pytestmark = [needs_bubblewrap, on_one_database, pytest.mark.settings(reply_address=ADDRESS)]


class Table:
    """A game in which some seats use nothing but their mail."""

    def __init__(self, club, by_mail):
        self.club, self.by_mail = club, by_mail
        self.mails = []

    async def start(self, names, judge, clock=None, **settings):
        options = {"judge": judge, "settings": settings}
        self.game = await self.club.lobby(names, "judge", options=options, clock=clock)
        invitations = await turn_mails(self.club)
        for name in names[1:]:
            if name in self.by_mail:
                self.mails += await answer(self.club, invitations[name], "join")
            else:
                await self.club.players[name].post(f"{self.game}/join")
        return await self.state()

    async def state(self):
        self.mails += await self.club.mail()
        assert not await alerts(self.club)
        return await self.club.admin.get(self.game)

    def mails_to(self, name):
        return [mail for mail in self.mails if mail.to == f"{name.lower()}@club.test"]

    def turn_mail(self, name):
        return next(mail for mail in reversed(self.mails_to(name)) if mail.files)

    def report(self, name, file):
        return self.turn_mail(name).files[file].decode()

    async def reply(self, name, text):
        sent = await answer(self.club, self.turn_mail(name), text)
        self.mails += sent
        return sent

    async def play(self, **orders):
        step = await self.club.step(self.game)
        for name, text in orders.items():
            if name in self.by_mail:
                await self.reply(name, text)
            else:
                await self.club.players[name].send(self.game, step, text)
        return await self.state()


@needs_jq
async def test_the_guides_game_is_played_to_its_end(club):
    install_lowest(club.server.settings.judges_folder)
    table = Table(club, by_mail={"Bob"})
    await table.start(["Ann", "Bob", "Cat"], "lowest", goal=2)
    refusal = await club.players["Ann"].send(table.game, 1, "eleven", 422)
    assert "Send one number from 1 to 9." in refusal["detail"]
    await table.play(Ann="1", Bob="1", Cat="1")
    assert table.report("Cat", "news.txt") == "Nobody scores.\n"
    await table.play(Ann="1", Bob="7", Cat=" 1\r\n")
    assert table.report("Bob", "points.txt") == "Your points: 1\n"
    assert table.turn_mail("Ann").files == {"news.txt": b"Bob scores.\n"}
    ended = await table.play(Ann="3", Bob="2", Cat="9")
    assert [seat["place"] for seat in ended["seats"]] == [2, 1, 2]
    assert table.report("Bob", "points.txt") == "Your points: 2\n"


async def test_the_mails_picture_is_the_first_by_name_whatever_its_size(club):
    png = r"printf '\211PNG\r\n\032\n%s'"
    script = f"cd reports/all; {png} large >map.png; {png} >moves.png"
    (folder := club.server.settings.judges_folder).mkdir()
    (folder / "maps.toml").write_text(f"command = {json.dumps(['sh', '-c', script])}")
    table = Table(club, by_mail=())
    await table.start(["Ann", "Bob"], "maps")
    mail = table.turn_mail("Ann")
    shown = [part.get_content() for part in mail.message.walk() if part["Content-ID"]]
    assert shown == [mail.files["map.png"]]


async def test_atlantis_is_played_for_fifteen_turns_and_each_commands_only_their_own(
    club, tmp_path
):
    assert (
        turnpost(tmp_path, "judge", "add", "atlantis", ATLANTIS, data_dir=tmp_path).returncode == 0
    )
    factions = {"Red": 3, "Blue": 4, "Green": 5}
    table = Table(club, by_mail={"Green"})
    await table.start(list(factions), "atlantis")
    templates = {name: table.report(name, f"template.{n}") for name, n in factions.items()}
    units = {name: unit_in(template) for name, template in templates.items()}
    reds_line = re.search("#atlantis.*", templates["Red"])[0]
    for turn in range(1, 16):
        orders = {
            name: templates[name].replace("#end", f'name unit "{name} {turn}"\n#end')
            for name in factions
        }
        if turn == 2:
            orders["Red"] = f'unit {units["Red"]}\nname unit "Red 2"\npassword "changed"'
        for line in (reds_line, f"@ {reds_line.replace('#atlantis', '#ATLANTIS')}"):
            orders["Blue"] += f'{line}\nunit {units["Red"]}\nname unit "Stolen"\n#end\n'
        state = await table.play(**orders)
        assert state["step"] == turn + 1
        for name, n in factions.items():
            own = {f"report.{n}", f"report.{n}.json", f"template.{n}", "times.txt"}
            assert table.turn_mail(name).files.keys() == own
            assert f"* {name} {turn} ({units[name]})" in table.report(name, f"report.{n}")
        assert f"{units['Red']} is not your unit" in table.report("Blue", "report.4")
    assert state["waiting_for"] == list(factions)


DIPLOMACY = Path(__file__).parents[2] / "examples" / "diplomacy-judge"
POWERS = ["Austria", "England", "France", "Germany", "Italy", "Russia", "Turkey"]


@pytest.mark.skipif(
    not (DIPLOMACY / ".venv").exists(), reason="examples/diplomacy-judge has no .venv"
)
async def test_seven_seats_play_two_years_of_diplomacy(club):
    (folder := club.server.settings.judges_folder).mkdir()
    define = [DIPLOMACY / ".venv/bin/python", DIPLOMACY / "judge.py", "define"]
    (folder / "diplomacy.toml").write_bytes(subprocess.check_output(define))
    table = Table(club, by_mail={"France", "Germany"})
    await table.start(POWERS, "diplomacy", {"limit": "P3D", "on_timeout": "skip"}, last_year=1902)

    [refusal] = await table.reply("France", "A PAR H\nA MAR - MOS\nA MUN - BUR\npar - pic")
    assert re.findall(r"line (\d): ", refusal.text) == ["2", "3", "4"]
    await table.reply("Germany", "message to France: Burgundy is safe with me")
    await table.state()
    await table.play(
        Austria="Budapest -> Serbia",
        England="f lon-nth",
        France="A PAR H",
        Germany="A MUN - BUR",
        Italy="Pass",
        Russia=[],
        Turkey="A CON – BUL  # as ever",
    )
    told = [n for n in POWERS if any("safe with me" in mail.text for mail in table.mails_to(n))]
    assert set(told) - {"Germany"} == {"France"}

    attack = "A PAR - BUR\nA MAR S A PAR - BUR"
    state = await table.play(
        Austria=[], England="F NTH - NWY", France=attack, Germany="A BUR H", Russia=[], Turkey=[]
    )
    assert state["waiting_for"] == ["Italy"]
    await club.wait(days=3, seconds=1)
    assert (await table.state())["waiting_for"] == ["Germany"]
    report = table.report("Germany", "report.txt")
    assert "Germany: A BUR H (dislodged)" in report and "A BUR may retreat to" in report

    state = await table.play(Germany="A BUR R BEL")
    assert state["waiting_for"] == ["Austria", "England", "Germany", "Turkey"]
    refusal = await club.players["England"].send(table.game, state["step"], "F LON B\nwaive", 422)
    assert "line 2: waive: you may adjust only 1" in refusal["detail"]
    state = await table.play(Austria="waive", England="F LON B", Germany="A MUN B", Turkey=[])
    assert state["waiting_for"] == POWERS
    assert "Units: F KIE, A BER, A BEL, A MUN" in table.report("Italy", "report.txt")

    idle = {name: [] for name in POWERS}
    await table.play(**idle | {"France": "A MAR - SPA", "Germany": "F KIE - DEN"})
    state = await table.play(**idle | {"France": "A SPA H", "Germany": "A BEL H"})
    assert state["waiting_for"] == ["Austria", "France", "Germany", "Turkey"]
    ended = await table.play(Austria=[], France="A MAR B", Germany="F KIE B", Turkey=[])
    assert [seat["name"] for seat in ended["seats"] if seat["place"] == 1] == ["Germany"]
    for name in POWERS:
        assert table.report(name, "report.txt").startswith(f"You are {name}.")
        assert "It is won by Germany" in table.report(name, "report.txt")
        for mail in table.mails_to(name):
            assert not mail.files or mail.files["map.png"].startswith(b"\x89PNG")
