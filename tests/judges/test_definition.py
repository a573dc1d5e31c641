from datetime import timedelta

import pytest

from turnpost import judges
from turnpost.engine import Refusal

STAR_LANES = """\
title = "Étoiles"
command = ["/opt/games/star-lanes"]
timeout = "PT2M"

[settings]
galaxy = "small"
stars = 40
drift = 0.5
motto = ""

[choices]
galaxy = ["small", "large"]
"""


def found(folder, text, encoding="utf-8"):
    (folder / "stars.toml").write_bytes(text.encode(encoding))
    return judges.find(folder, "stars")


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
def test_a_file_is_read_however_it_was_saved_and_its_defaults_are_safe(tmp_path, encoding):
    judge = found(tmp_path, STAR_LANES.replace("\n", "\r\n"), encoding)
    assert (judge.title, judge.timeout) == ("Étoiles", timedelta(minutes=2))
    assert (judge.sandbox, judge.check_reads_state, judge.read_only) == (True, False, [])


@pytest.mark.parametrize(
    ("text", "fault"),
    [
        ("", "command: this is missing"),
        ("command = [", "stars.toml: Invalid"),
        ('command = "play now"', "command: must be a list"),
        ('command = ["bin/play"]', "must start with a full path"),
        ('command = ["x", "\\u0000"]', "must not hold a NUL"),
        ('command = ["x"]\nsandbx = false', "sandbx: there is no such field"),
        ('command = ["x"]\nseats = [5, 2]', "the fewest and the most"),
        ('command = ["x"]\ntimeout = "soon"', 'such as "PT5M"'),
        ('command = ["x"]\nread_only = ["games"]', "must list full paths"),
        ('command = ["x"]\nread_only = ["/"]', "other than / itself"),
        ('command = ["x"]\nadapter = "../warden"', "must be atlantis"),
        ('command = ["x"]\n[settings]\nsandbox = false', "must stand above [settings]"),
        ('command = ["x"]\n[choices]\nsize = [1]', "has no setting 'size'"),
    ],
)
def test_a_wrong_file_is_refused_with_the_cause(tmp_path, text, fault):
    with pytest.raises(judges.BadJudge) as raised:
        found(tmp_path, text)
    assert fault in str(raised.value)


@pytest.mark.parametrize("name", ["../stars", "", "stars\0", "moons", "x" * 5000])
def test_a_name_finds_only_a_file_of_that_folder(tmp_path, name):
    found(tmp_path, STAR_LANES)
    (tmp_path / "judges").mkdir()
    with pytest.raises(judges.BadJudge):
        judges.find(tmp_path / "judges", name)
    assert judges.names(tmp_path / "absent") == []


def test_a_host_chooses_only_what_the_file_offers(tmp_path):
    judge = found(tmp_path, STAR_LANES)
    chosen = {"galaxy": "large", "drift": 1}
    assert judge.choose(chosen) == {**chosen, "stars": 40, "motto": ""}
    with pytest.raises(Refusal) as raised:
        judge.choose({"galaxy": "huge", "stars": True, "motto": "a\nb", "command": "sh"})
    assert list(map(str, raised.value.problems)) == [
        "galaxy must be one of small, large",
        "stars must be a whole number",
        "motto must be one line of at most 200 characters",
        "Étoiles has no setting 'command'; it has galaxy, stars, drift, motto",
    ]
