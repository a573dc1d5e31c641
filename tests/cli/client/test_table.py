"""A table's life from the command line."""

import re

from tests.harness.club import HOLD


def test_a_game_is_created_declined_joined_and_surrendered(ann, bob):
    seats = ["--seat", "Ann=me", "--seat", f"Bob = {bob.email}", "--seat", "Grey=BOT"]
    new = ["create", "Cup", "--rules", "conquest", *seats, "--limit", "3 days"]
    assert "no --seat gives: cat" in ann.run(*new, "--team", "Cat=A", code=1)
    assert "has no =" in ann.run(*new, "--option", "fog", code=1)
    assert "no length of time" in ann.run(*new, "--limit", "soon", code=1)
    terms = ["--option", "fog=light", "--on-timeout", "skip", "--no-private-messages"]
    assert "Bob (invited)" in ann.run(*new, *terms)
    [game] = ann.get("/games")["items"]
    assert (game["clock"]["limit"], game["options"]["fog"]) == ("P3D", "light")
    assert not game["private_messages"]

    assert "You have declined Cup" in bob.run("decline", "cup")
    standing = ann.run("status", "cup")
    assert "Bob (declined)" in standing and "(bot)" in standing
    bob.run("join", "cup")
    assert "nothing was changed" in bob.run("surrender", "cup", stdin="n\n", code=1)
    bob.run("surrender", "cup", "--yes")
    assert "Bob (surrendered)" in ann.run("status", "cup")


def test_a_game_is_created_with_a_time_bank(ann):
    new = ["create", "Cup", "--rules", "conquest", "--seat", "Ann=me", "--seat", "Grey=bot"]
    assert "needs all of" in ann.run(*new, "--bank", "3d", code=1)
    shown = ann.run(*new, "--bank", "36h", "--increment", "1d", "--cap", "1w")
    assert "Time banks: Ann 1 day 12 hours\n" in shown


def test_a_lost_answer_makes_no_second_game_or_message(ann, bob, line):
    line.faults = {"POST games": [None], "POST messages": [None]}
    ann.run("create", "Cup", "--rules", "relay", "--seat", "Ann=me", "--seat", f"Bob={bob.email}")
    assert len(ann.get("/games")["items"]) == 1
    bob.run("join", "Cup")
    assert "it may have arrived" in ann.run("message", "Cup", "Hello", code=1)
    assert bob.run("messages", "Cup").count("Hello") == 1


def test_messages_are_sent_and_read_as_plain_text(ann, bob):
    ann.host(bob)
    assert "No messages" in bob.run("messages", "Test")
    assert "went to the table" in ann.run("message", "Test", "[bold]Hi")
    typed = "Zoë\r\nsays so".encode("utf-16")
    assert "went to Bob, in private" in ann.run("message", "Test", "--to", "bob", stdin=typed)
    assert "no team" in ann.run("message", "Test", "Hi", "--team", code=1)
    shown = bob.run("messages", "Test")
    assert re.search(r"the table.*\| \[bold\]Hi.*Bob, in private.*\| Zoë\n\| says so", shown, re.S)
    assert "Hi" not in bob.run("messages", "Test", "--last", "1")


def test_a_proposal_is_answered_only_once_it_has_been_shown(ann, bob):
    game = ann.host(bob)
    assert "no open proposal" in bob.run("agree", "Test", code=1)
    assert "It waits for Bob" in ann.run("propose", "end", "Test", "--winner", "Ann")
    asked = bob.run("agree", "Test", stdin="n\n", code=1)
    assert "Ann proposes to end the game" in asked and "nothing was changed" in asked
    ann.run("propose", "clock", "Test", "--limit", "36h")
    assert "give the code" in bob.run("reject", "Test", "--yes", code=1)
    end, _ = re.findall(r"Proposal (\w+):", bob.run("status", "Test"))
    assert "You have rejected" in bob.run("reject", "Test", end.upper())
    assert "It is carried" in bob.run("agree", "Test", stdin="y\n")
    assert ann.get(game)["clock"]["limit"] == "PT36H"
    for act in (["extend", "Test", "2d"], ["rewind", "Test", 1], ["boot", "Test", "Ann"]):
        bob.run("propose", *act)
        assert "You have withdrawn" in bob.run("reject", "Test", "--yes")


def test_orders_and_a_file_are_taken_back(ann, bob, tmp_path):
    ann.host(bob)
    assert "committed nothing" in ann.run("take-back", "Test", code=1)
    ann.run("send", "Test", stdin=HOLD["Ann"])
    assert "it is your move" in ann.run("take-back", "Test")
    assert f"Your draft\n{HOLD['Ann']}" in ann.run("status", "Test")
    ann.upload(ann.host(bob, "Files", "relay"), 1, "1.sav", b"one")
    assert "it is your move" in ann.run("take-back", "Files")
    ann.run("take-back", "Files", code=1)


def test_a_vacation_a_substitute_and_the_choice_of_mail(ann, bob):
    game = ann.host(bob)
    assert "aren't on vacation, and have 21" in ann.run("vacation")
    assert "on vacation until" in ann.run("vacation", 7)
    assert "have 20 vacation days left" in ann.run("vacation", "--end")
    ann.run("substitute", "Test")
    assert "Offered to a substitute: Ann" in bob.run("status", "Test")
    ann.run("substitute", "Test", "--withdraw")
    ann.run("notify", "Test", "Turns")
    seen = ann.get(game)
    assert (seen["seats"][0]["vacant"], seen["mail"]) == (False, "turns")


def test_help_lists_the_commands_and_explains_one(ann):
    assert "take-back" in ann.run("help")
    assert "--winner" in ann.run("help", "propose", "end")
    ann.run("help", "nonsense", code=2)
