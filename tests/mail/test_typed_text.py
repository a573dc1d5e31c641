import textwrap

import pytest
from hypothesis import given
from hypothesis import strategies as st

from tests.mail.replies import EARLIER, ORDERS, orders, parse, reply, unsigned
from turnpost.mail.letter import MARKER
from turnpost.service.inbox.wrapped_orders import rejoin_wrapped_orders

TYPED = "\n".join(ORDERS)
WROTE = "On Fri, 1 May 2026 at 10:00, Turnpost <turns@club.example> wrote:"
OUTLOOK = "From: Turnpost\nSent: Friday, 1 May 2026 10:00\nTo: Ann\nSubject: Turn 3\n"
ATTRIBUTIONS = [
    WROTE,
    WROTE.replace("<turns", "<\nturns"),
    WROTE.replace(" wrote", "\nwrote"),
    "On Friday at 10, Turnpost wrote:",
    "Am 01.05.26 um 10:00 schrieb Turnpost:",
    "Le 1 mai 2026 à 10:00, Turnpost a écrit\xa0:",
    "2026-05-01 10:00 GMT+02:00 Turnpost <turns@club.example>:",
    "пт, 1 мая 2026 г. в 10:00, Turnpost <turns@club.example>:",
    "---- On Fri, 01 May 2026 10:00 Turnpost <turns@club.example> wrote ----",
    "-------- Original Message --------",
    f"------- Original Message -------\n{WROTE}",
]
HEADER_BLOCKS = [
    OUTLOOK,
    f"{'_' * 32}\n{OUTLOOK}",
    f"-----Original Message-----\n{OUTLOOK}",
    "*From:* Turnpost\n*Sent:* Friday\n*To:* Ann\n",
    "Von: Turnpost\n\nGesendet: Freitag\n\nAn: Ann\n",
    "Subject: Turn 3\nFrom: turns@club.example\nTo: Ann\n",
    "Feladó: <turns@club.example>\nElküldve: 2026. május 1. 10:00\nTárgy: Turn 3\n",
    f"{'_' * 32}\n보낸 사람: Turnpost\n보낸 날짜: 2026년 5월 1일 10:00\n제목: Turn 3\n",
]


def quoted(text):
    return textwrap.indent(text, "> ", lambda _: True)


@pytest.mark.parametrize("marker", [MARKER, ""])
@pytest.mark.parametrize("introduction", ATTRIBUTIONS)
def test_what_is_typed_above_below_or_within_a_quote_is_read_and_nothing_else(introduction, marker):
    quote = quoted(f"{marker}\n{EARLIER}")
    for text in (
        f"{TYPED}\n{introduction}\n{quote}",
        f"{introduction}\n\n{quote}\n{TYPED}",
        f"{introduction}\n{quote}\n{ORDERS[0]}\n>> {EARLIER}\n\n{ORDERS[1]}\n> bye",
    ):
        assert unsigned(reply(text)).split() == TYPED.split()


@pytest.mark.parametrize("marker", [MARKER, ""])
@pytest.mark.parametrize("introduction", ATTRIBUTIONS + HEADER_BLOCKS)
def test_a_quote_with_no_prefix_runs_to_the_end(introduction, marker):
    incoming = reply(f"{TYPED}\n{introduction}\n{EARLIER}\n\n{marker}\n{EARLIER}")
    assert (unsigned(incoming), orders(incoming)) == (TYPED, ORDERS)


@given(st.integers(10, 60), st.sampled_from([" ", "\xa0", "  "]))
def test_the_marker_ends_the_typed_text_however_it_is_wrapped(width, space):
    marker = textwrap.fill(MARKER, width).replace(" ", space)
    assert unsigned(reply(f"{TYPED}\n{marker}\n{EARLIER}")) == TYPED


def test_the_end_of_another_players_line_is_no_order_however_early_it_was_broken():
    quote = f"> {'a long line ' * 6}\n> | Bob's words\n{EARLIER}\n> Bye"
    assert orders(reply(f"{WROTE}\n{quote}\n{TYPED}")) == ORDERS


def test_an_order_on_the_markers_own_line_counts():
    assert orders(reply(f"{TYPED}{MARKER}\n{EARLIER}")) == ORDERS


def test_orders_below_a_header_block_and_a_prefixed_quote_are_read():
    assert unsigned(reply(f"{OUTLOOK}\n{quoted(MARKER)}\n> {EARLIER}\n{TYPED}")) == TYPED


@pytest.mark.parametrize(
    "chat",
    [
        "Here is what I wrote:",
        "----- Orders -----",
        "_" * 32,
        "From: Alaska, with love",
        "Email: ann@example.org\nPhone: 555 2026\nWeb: example.org",
        "Sent from my iPhone",
        "--",
        "-- \nAnn",
    ],
)
def test_nothing_that_people_type_hides_the_orders_below_it(chat):
    assert orders(reply(f"{ORDERS[0]}\n{chat}\n{ORDERS[1]}\n\n{WROTE}\n> {EARLIER}")) == ORDERS


def test_a_signature_is_no_part_of_the_note_and_its_motto_no_order():
    incoming = reply(f"{TYPED}\n\nSent from my iPhone\n-- \nMove fast!\n\n> {EARLIER}\nBye")
    assert (unsigned(incoming), orders(incoming)) == (f"{TYPED}\n\nBye", ORDERS)


@pytest.mark.parametrize("line", ["pass", "deploy 5 Al aska"])
def test_a_word_or_a_wrong_order_below_the_signature_is_kept(line):
    assert line in rejoin_wrapped_orders(reply(f"-- \nAnn\n{line}").typed, parse)


@pytest.mark.parametrize(
    "html",
    [
        "<div>{0}<div>{1}</div></div><blockquote>{marker}<p>{earlier}</blockquote>",
        "<blockquote>{marker}<br>{earlier}</blockquote>{0}<blockquote>x</blockquote>{1}",
        "<ol><li>{0}<li><b>{1}</b></ol><p>{marker}</p>{earlier}",
        "<pre>{0}\n{1}\n&gt; {earlier}</pre>",
        '<div style="white-space: pre-wrap">{0}\r\n{1}</div>',
        "<table><tr><td>deploy<td>5<td>Alaska<tr><td>move&nbsp;7\n Alaska to Yukon</table>",
        '{0}<br>{1}<hr><div id="x_divRplyFwdMsg">?</div><div>{earlier}</div>',
        '{0}<br>{1}<div class="yahoo_quoted"><div>{earlier}</div></div>',
        '{0}<br>{1}<p style="display: none">{earlier}</p><style>{earlier}</style><!--{earlier}-->',
        "<div>" * 3000 + "{0}<br>{1}",
        '<p title="1 > 0" ' + " ".join(f"a{n}" for n in range(3000)) + ">{0}<br/>{1}",
    ],
    ids=range(11),
)
def test_html_is_read_as_its_reader_sees_it(html):
    page = html.format(*ORDERS, marker=MARKER, earlier=EARLIER)
    assert orders(reply(html=page)) == orders(reply(" \n", page)) == ORDERS


LONG = "move 7 Alaska" + " to Kamchatka" * 8 + " to Northwest Territories"


@given(st.integers(64, 78))
def test_a_hard_wrapped_order_is_made_whole_though_its_first_line_is_an_order_too(width):
    text = f"{textwrap.fill(LONG, width)}\n{textwrap.fill(LONG, width)}\nThanks\n{ORDERS[0]}"
    assert orders(reply(text)) == [LONG, LONG, ORDERS[0]]


def test_the_html_shows_which_lines_the_mail_program_broke():
    chat = "I have thought about this for a long time, and in the end I will not"
    text = f"{chat}\nmove to Peru.\n*deploy* 5 Alaska\n{ORDERS[1]}"
    incoming = reply(text, f"{chat} move to Peru.<br><b>deploy</b> 5 Alaska<br>{ORDERS[1]}")
    assert orders(incoming) == ORDERS
    assert incoming.lines[0] == f"{chat} move to Peru."


@pytest.mark.parametrize(("delsp", "gap"), [("no", " \r\n"), ("yes", "  \r\n")])
def test_flowed_lines_are_joined_but_never_to_a_quote(delsp, gap):
    text = f"> {EARLIER} \r\n{gap.join(textwrap.wrap(LONG, 30))} \r\n> {EARLIER}"
    assert orders(reply(text, format="flowed", delsp=delsp)) == [LONG]


def test_a_stray_space_in_flowed_text_swallows_no_order():
    assert orders(reply(f"Hi \n{ORDERS[0]} \n{ORDERS[1]}", format="flowed")) == ORDERS


def test_orders_below_a_quote_that_only_the_html_marks_are_read():
    html = f"<blockquote>{MARKER}<br>{EARLIER}</blockquote>{'<br>'.join(ORDERS)}"
    assert orders(reply(f"{MARKER}\n{EARLIER}\n{TYPED}", html)) == ORDERS
