from typer.testing import CliRunner

from tests.rules.conquest.maps.samples import CONQUEST, edited, linked, mask, read
from tests.shared import DATA, needs_shared_data
from turnpost.cli.maps import app
from turnpost.rules.conquest.maps import Maps, remarks


def check(folder, text, *options):
    path = folder / "try.map"
    path.write_text(text, encoding="utf-8")
    return CliRunner().invoke(app, [str(path), *options])


def test_a_good_map_is_summed_up(tmp_path):
    result = check(tmp_path, CONQUEST)
    assert result.exit_code == 0
    assert result.output.splitlines() == [
        "Fjords can be played.",
        "Territories: 3, links: 3, bonuses: 2",
        "One-way links (1): 1066 -> Île Verte",
    ]


def test_a_bad_map_fails_with_its_lines_and_markup_stays_text(tmp_path):
    result = check(tmp_path, edited("conquest", "150,Mainland", "150,[/red]:smile:"))
    assert result.exit_code == 1
    assert "line 13: the continent of '1066'" in result.output
    assert "no continent called '[/red]:smile:'" in result.output


def test_outlines_are_checked_with_their_map(tmp_path):
    outlines = tmp_path / "mask.gif"
    outlines.write_bytes(mask())
    unlinked = CONQUEST.replace("Isles,Sönke", "Isles,1066").replace("Isles,Île Verte,", "Isles,")
    result = check(tmp_path, unlinked, "--outlines", str(outlines))
    assert "Share a border, but aren't linked (1): Île Verte and Sönke" in result.output
    outlines.write_bytes(mask(third=255))
    result = check(tmp_path, CONQUEST, "--outlines", str(outlines))
    assert (result.exit_code, "'1066' (territory 3) has no outline" in result.output) == (1, True)


def test_each_kind_of_oddity_is_remarked_on():
    text = linked({1: [2], 2: [3], 3: [], 4: []}).replace("T4", "t1")
    assert remarks(
        read(text[:-1] + ', "bonuses": [{"id": 1, "value": 2, "territoryIDs": []}]}')
    ) == [
        "One-way links (2): T1 -> T2, T2 -> T3",
        "Cut off from the rest, so a game may never end (1): t1",
        "No link leads into (1): T1",
        "No link leads out of (1): T3",
        "In no bonus (4): T1, T2, T3, t1",
        "Bonuses without territories, which pay nobody (1): Bonus 1",
        "Namesakes, which orders must call by #id (2): T1 (#1), t1 (#4)",
    ]


@needs_shared_data
def test_the_cliff_keeps_its_eight_one_way_links():
    cliff = Maps().read((DATA / "maps" / "conquest_3d_cliff.map").read_bytes())
    assert remarks(cliff)[0].startswith("One-way links (8)")
