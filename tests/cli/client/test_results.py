from tests.cli.client.conftest import Player


def test_a_member_lists_replays_and_fetches_a_public_game(server, tmp_path, ann, bob):
    cat = Player(server, tmp_path / "cat", "Cat")
    seats = "--seat", "Ann=me", "--seat", f"Bob={bob.email}"
    ann.run("create", "Open final", "--rules", "conquest", *seats, "--rated", "--public")
    bob.run("join", "Open final")
    assert "Open final" in cat.run("games", "--public")
    bob.run("surrender", "Open final", "--yes")
    listed = cat.run("results")
    assert "1. Ann;" in listed and "(surrendered)" in listed
    shown = cat.run("replay", "open final", "--seat", "Bob")
    assert "As Bob saw it" in shown and "--step 2" in shown
    assert "Fetched" in cat.run("record", "Open final", cat.saves)
    assert "1658?" in cat.run("ratings") and "1342?" in cat.run("ratings", "conquest")
