"""Saves that a reader knows, on the command line."""

from typer.testing import CliRunner

from tests.saves.made import PASSWORD, civ5, civ6
from turnpost.cli import app


def test_show_says_what_a_save_is_with_no_server(tmp_path):
    def show(name, data):
        if data:
            (tmp_path / name).write_bytes(data)
        done = CliRunner().invoke(app, ["show", str(tmp_path / name)])
        assert PASSWORD not in done.output
        return done.exit_code, " ".join(done.output.split())

    assert show("misnamed.json", civ6(36, [1, 2])) == (
        0,
        "A save of Civilization VI (civ6) Turn 36, waiting for Cleopatra and Philip II "
        "The sides Gandhi Cleopatra Philip II Hojo",
    )
    for name, data, cause in [
        ("cut.Civ5Save", civ5()[:-1], "is a save of Civilization V, but it is cut short"),
        ("absent.Civ5Save", None, "No such file"),
        ("other.sav", bytes(range(256)), "is not a save file that this command can read"),
    ]:
        code, said = show(name, data)
        assert code == 1 and cause in said


def test_upload_refuses_a_wrong_save_sends_it_anyway_and_says_how_to_take_it_back(ann, bob):
    game = bob.host(ann, rules="relay")
    bob.upload(game, 1, "a.Civ6Save", civ6(36, [1]))
    assert "Ann as Cleopatra" in ann.run("show", "Test")
    save = ann.saves / "b.Civ6Save"
    save.write_bytes(civ6(36, [1], body=b"moved"))
    refused = " ".join(ann.run("upload", "Test", save, code=1).split())
    assert "still your turn" in refused and "--anyway" in refused
    sent = ann.run("upload", "Test", save, "--anyway")
    ann.reach(game, 3)
    ann.run(*sent.rpartition("turnpost ")[2].split())
    ann.reach(game, 4)
    ann.run("upload", "Test", save, "--side", "Hojo")
    ann.reach(game, 5)
    assert [seat["plays_as"] for seat in ann.get(game)["seats"]] == ["Cleopatra", "Hojo"]
