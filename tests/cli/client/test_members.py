def test_a_member_is_found_and_invited_by_name(ann, bob):
    assert "Name: Bo Unique" in bob.run("settings", "--name", "Bo Unique")
    assert ann.run("members", "uniq") == f"{bob.get('/me')['id']}  Bo Unique\n"
    assert "Deadlines missed: 0" in ann.run("member", "bo unique")
    new = "create", "By name", "--rules", "conquest", "--seat", "Red=me", "--seat"
    assert "did you mean Bo Unique" in ann.run(*new, "Blue=Bo Uniqe", code=1)
    assert bob.email not in ann.run(*new, "Blue=Bo Unique")
    assert [game["you"] for game in bob.get("/games")["items"]] == ["Blue"]
    assert "In the directory: no" in bob.run("settings", "--no-listed")
    assert ann.run("members", "uniq") == "No members.\n"


def test_a_namesake_is_proposed_as_a_substitute_by_id(ann, bob):
    ann.host(bob)
    for player in ann, bob:
        player.run("settings", "--name", "Twin")
    assert "could be" in ann.run("propose", "replace", "Test", "Bob", "Twin", code=1)
    refused = ann.run("propose", "replace", "Test", "Ann", bob.get("/me")["id"], code=1)
    assert "holds a seat in this game already" in refused
