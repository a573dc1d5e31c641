import email
from dataclasses import replace
from datetime import UTC, datetime
from email import policy

import pytest
from hypothesis import example, given
from hypothesis import strategies as st

from turnpost.mail.letter import END_MARKER, MARKER, Attachment, Letter, serialise

LETTER = Letter(
    to="ann@example.org",
    subject="Turn 3",
    text="Your move, Zoë.",
    html="<p>Your move, Zoë.</p>",
    message_id="m1@club.example",
    date=datetime(2026, 5, 1, tzinfo=UTC),
)
FORGED = "=?utf-8?q?x=0D=0ABcc:_eve@example.org?="


def sent(sender="Turnpost <turns@club.example>", **changes):
    raw = serialise(replace(LETTER, **changes), sender)
    assert raw.isascii() and b"\r" not in raw.replace(b"\r\n", b"")
    assert all(len(line) <= 998 and b"\n" not in line for line in raw.split(b"\r\n"))
    return email.message_from_bytes(raw, policy=policy.default)


def test_both_bodies_stand_between_the_markers():
    message = sent()
    assert message.get_body("plain").get_content().splitlines() == [
        MARKER,
        "",
        "Your move, Zoë.",
        END_MARKER,
    ]
    page = message.get_body("html").get_content()
    assert page.index(MARKER) < page.index("Your move, Zoë.") < page.index(END_MARKER)


@given(st.text(st.sampled_from("ab .=_-\t\r\né𝄞"), max_size=400))
@example("x" * 2000 + " \n.\n--=_turnpost_alternative--\n")
def test_any_text_arrives_as_it_was_written_but_for_its_line_ends(text):
    message = sent(text=text, html=text, picture=b"png" * 100)
    expected = f"{MARKER}\n\n{text}\n{END_MARKER}\n".encode().splitlines()
    assert message.get_body("plain").get_payload(decode=True).splitlines() == expected
    assert not any(part.defects for part in message.walk())
    assert [part.get_content_subtype() for part in message.walk()] == [
        *("alternative", "plain"),
        *("related", "html", "png"),
    ]


def test_long_links_and_ids_are_written_as_they_are():
    url, thread = "https://club.example/u/" + "x" * 200, "g" * 120 + "@club.example"
    written = dict(
        sent(unsubscribe_url=url, thread=thread, reply_to="t+k@club.example").raw_items()
    )
    assert written["List-Unsubscribe"] == f"<{url}>"
    assert written["List-Unsubscribe-Post"] == "List-Unsubscribe=One-Click"
    assert written["In-Reply-To"] == written["References"] == f"<{thread}>"
    assert written["Reply-To"] == "t+k@club.example"
    assert written["Message-ID"] == "<m1@club.example>"
    assert written["Date"] == "Fri, 01 May 2026 00:00:00 +0000"
    assert written["Auto-Submitted"] == "auto-generated"
    assert written["X-Auto-Response-Suppress"] == "All"


def test_the_picture_stands_beside_the_page_and_is_no_attachment():
    message = sent(picture=b"png", attachments=[Attachment("a.json", "application/json", b"{}")])
    page, picture = message.get_body("related").iter_parts()
    assert page.get_content_type() == "text/html"
    assert (picture["Content-ID"], picture.get_content()) == ("<map>", b"png")
    assert [part.get_filename() for part in message.iter_attachments()] == ["a.json"]


@given(st.text(st.characters(exclude_categories=["C"]), max_size=300))
@example(FORGED)
@example("Turn 3\r\nBcc: eve@example.org")
def test_a_subject_stays_a_subject(subject):
    message = sent(subject=subject)
    assert message["Subject"] == " ".join(subject.split())
    assert message.keys() == sent().keys()


@pytest.mark.parametrize("name", ["Club, The", "Schachfreunde Köln", FORGED.replace("=0D=0A", "")])
def test_the_senders_name_stays_a_name(name):
    [sender] = sent(f'"{name}" <turns@club.example>')["From"].addresses
    assert (sender.addr_spec, sender.display_name[:18]) == ("turns@club.example", name[:18])


@given(
    st.text(st.characters(exclude_categories=["C"]), min_size=1, max_size=255),
    st.binary(),
    st.sampled_from(["text/plain", "message/rfc822", "x\r\nBcc: eve", "application/zip"]),
)
@example(FORGED, b"a\nb\r\n\r", "text/plain")
@example("𝄞" * 255, b"", "text/plain")
@example(' "a"; b\\.sav ', b"", "text/plain")
def test_a_file_and_its_name_arrive_unchanged(name, data, content_type):
    [part] = sent(attachments=[Attachment(name, content_type, data)]).iter_attachments()
    assert part["Content-Disposition"].params["filename"] == name
    assert part.get_payload(decode=True) == data


@pytest.mark.parametrize("field", ["to", "message_id", "thread"])
def test_a_line_break_in_an_address_or_id_is_refused(field):
    with pytest.raises(ValueError, match="eve"):
        sent(**{field: "a@example.org\r\nBcc: eve@example.org"})
