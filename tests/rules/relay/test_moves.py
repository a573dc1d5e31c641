import pytest

from turnpost.engine import FileOrder, GameOver, order_parsing
from turnpost.engine.inputs import End
from turnpost.rules.relay import Relay
from turnpost.rules.relay.models import Next, Winners
from turnpost.testing import Table

FILE = FileOrder(digest="ab" * 32, name="../Zoë's turn.sav", size=1500, note="Good\nluck")


@pytest.fixture
def table():
    return Table(Relay, "ABCD")


def upload(table, *orders):
    return table.play({table.rules.names[table.phase.actors[0]]: [FILE, *orders]}).phase


def holders(table):
    names = table.rules.names
    return "".join(name for seat, name in enumerate(names) if table.rules.file(table.state, seat))


def test_the_move_goes_round_and_turn_counts_the_rounds(table):
    assert (table.phase.actors, table.phase.takes_file, holders(table)) == ((0,), True, "")
    phases = [upload(table) for _ in range(5)]
    assert [(one.turn, *one.actors) for one in phases] == [(1, 1), (1, 2), (1, 3), (2, 0), (2, 1)]


def test_everyone_sees_what_was_sent_but_only_two_seats_may_have_it(table):
    upload(table)
    shown = {"name": FILE.name, "size": 1500, "sender": "A", "note": "Good\nluck", "save": None}
    assert (table.shown("D")["file"], holders(table), table.phase.tell) == (shown, "AB", ())
    assert table.rules.file(table.state, 1) == FILE
    text = "A sent ../Zoë's turn.sav (1.5 kB) to B, with the note “Good luck”."
    assert table.report("D")[0]["text"] == text
    upload(table)
    assert holders(table) == "BC"


def test_copy_to_all_sends_each_file_to_every_seat_once():
    table = Table(Relay, "ABCD", {"copy_to_all": True})
    assert (upload(table).tell, holders(table)) == ((0, 1, 2, 3), "ABCD")
    assert table.play({}).phase.tell == ()


def test_an_upload_may_name_the_next_seat(table):
    assert (upload(table, Next(seat=2)).actors, holders(table)) == ((2,), "AC")
    assert (upload(table, Next(seat=1)).actors, table.phase.turn) == ((1,), 2)


@pytest.mark.parametrize(("seats", "reason"), [([1, 3], "victory"), ([], "draw")])
def test_an_upload_may_end_the_game_and_then_everyone_may_have_the_file(table, seats, reason):
    assert upload(table, Winners(seats=seats)) == GameOver(1, tuple(seats), reason)
    assert holders(table) == "ABCD"


def test_a_game_ended_from_outside_opens_the_file_too(table):
    upload(table)
    table.apply(End("vote"))
    assert (holders(table), table.shown("A")["to_move"]) == ("ABCD", None)


@pytest.mark.parametrize("mishap", [lambda t: t.play({}), lambda t: t.leave("B")])
def test_a_seat_that_is_skipped_or_out_passes_the_same_file_on(table, mishap):
    upload(table)
    assert (mishap(table).phase.actors, holders(table)) == ((2,), "AC")
    assert table.rules.file(table.state, 2) == FILE


def test_the_move_passes_over_seats_that_are_out_until_one_is_left(table):
    table.leave("B")
    assert upload(table).actors == (2,)
    table.leave("A")
    assert table.leave("C").phase.winners == (3,)


def test_two_seats_cannot_skip(table):
    assert (Table(Relay, "AB").rules.can_skip(), table.rules.can_skip()) == (False, True)


@pytest.mark.parametrize("event", [lambda t: t.play({}), lambda t: t.leave("D"), upload])
def test_the_sender_may_take_back_until_anything_else_happens(table, event):
    assert table.phase.may_take_back is None
    assert upload(table).may_take_back == 0
    event(table)
    assert table.phase.may_take_back == (1 if event is upload else None)


@pytest.mark.parametrize(
    ("orders", "code"),
    [
        ([FILE, FILE], "repeated"),
        ([FILE, Next(seat=1), Next(seat=2)], "repeated"),
        ([FILE, Next(seat=1), Winners()], "next_and_winners"),
        ([FILE, Next(seat=3)], "seat_is_out"),
        ([FILE, Winners(seats=[3])], "seat_is_out"),
    ],
)
def test_a_list_that_contradicts_itself_or_names_a_leaver_is_refused(table, orders, code):
    table.leave("D")
    assert [(one.code, one.index) for one in table.problems("A", orders)] == [
        (code, len(orders) - 1)
    ]


@pytest.mark.parametrize("orders", ["pass", "next B", [{"type": "winners", "seats": ["A"]}]])
def test_a_list_with_no_file_is_told_to_upload_one(table, orders):
    (problem,) = table.problems("A", orders)
    assert "upload" in problem.message


def test_the_state_does_not_grow(table):
    for _ in range(200):
        upload(table)
    assert len(table.last.state) == len(table.entries[40].state)


def test_a_seat_may_name_itself_once_but_cannot_keep_the_file(table):
    def read(line):
        return order_parsing.parse_line(table.rules, table.view("A"), line)

    assert upload(table, read("next A")).actors == (0,)
    assert read("next A").code == "kept_twice"
    assert upload(table, read("next C")).actors == (2,)
