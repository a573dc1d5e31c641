from tests.harness.processes import ADMIN_TOKEN


def test_a_cup_is_made_joined_started_and_left(ann, bob, tmp_path):
    create = "competition", "create", "Spring Cup", "--format", "Round robin", "--rules", "conquest"
    assert "limit" in ann.run(*create, code=1)
    assert "round robin, open, 0 entered" in ann.run(*create, "--limit", "2d")
    for player in (ann, bob):
        assert "with you" in player.run("competition", "join", "spring cup")
    assert "organiser" in bob.run("competition", "start", "spring cup", code=1)
    assert "Being played: Ann against Bob" in ann.run("competition", "start", "spring cup")
    bob.run("competition", "withdraw", "spring cup", stdin="n\n", code=1)
    assert "Bob (withdrew)" in bob.run("competition", "withdraw", "spring cup", "--yes")
    assert "finished" in ann.run("competition", "list")
    ann.run("competition", "show", "spring cup", "--csv", tmp_path / "table.csv")
    assert '1,"Ann",1.0' in (tmp_path / "table.csv").read_text(encoding="utf-8")
    assert "no competition" in ann.run("competition", "show", "autumn", code=1)


def test_the_admin_seeds_members_by_name_and_deletes_a_cup(ann):
    ann.http.patch("/me", json={"name": "Top Seed"})
    admin = {"TURNPOST_TOKEN": ADMIN_TOKEN}
    create = "competition", "create", "Seeded", "--format", "swiss", "--rules", "relay"
    assert "Top Seed" in ann.run(*create, "--limit", "2d", "--entrant", "top seed", **admin)
    ann.run("competition", "delete", "seeded", "--yes", **admin)
    assert "Seeded" not in ann.run("competition", "list")
