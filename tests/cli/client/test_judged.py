from tests.harness import judges


def test_orders_go_to_a_judge_and_its_reports_come_back(server, ann, bob):
    judges.install(server.folder / "data")
    game = ann.host(bob, rules="judge", judge="tally")
    assert "line 1: BAD is no order" in ann.run("send", "Test", stdin="BAD", code=1)
    # What looks like JSON is the judge's to read too.
    assert "Read 1 lines" in ann.run("send", "Test", stdin='[{"go": 1}]\n')
    (mine := bob.saves / "mine.ord").write_bytes(b"one\r\ntwo\r\n")
    assert "Read 2 lines" in bob.run("upload", "Test", mine)
    ann.reach(game, 2)
    ann.run("fetch", "Test", ann.saves)
    assert {path.name for path in ann.saves.iterdir()} == {"game.json", "report-0.txt"}
    assert (ann.saves / "report-0.txt").read_text() == 'Seat 0 after 3 lines\n[{"go": 1}]\n'
    assert "Fetched" not in ann.run("fetch", "Test", ann.saves)
