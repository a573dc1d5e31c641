"""Messages as real mail programs wrote them."""

import email
import quopri
import re
from email import policy

import pytest

from tests.mail.replies import EARLIER, ORDERS, compose, orders, read, unsigned
from tests.shared import DATA, needs_shared_data
from turnpost.mail.letter import MARKER
from turnpost.mail.smtp_errors import means_no_such_mailbox

pytestmark = needs_shared_data

MAIL = DATA / "mail"

# For each layout, the first words that its author typed, and the first that it quotes.
LAYOUTS = {
    "allinkl_htmlonly.eml": ("It's 1.0.", "What's the version?"),
    "apple_mail_2.eml": ("Hello", "Hi there!"),
    "body_bullets.txt": ("test 2", "Give us"),
    "body_gmail.html": ("Hi. I am", "Hello! How"),
    "body_gmail_de.txt": ("Hi there! I am", "max_2"),
    "body_ms_outlook_2010.html": ("Hi. I am", "Hello! How"),
    "body_outlook_rule.txt": ("Outlook with", "A new comment"),
    "body_thunderbird.html": ("Hi. I am", "Hello! How"),
    "body_windows_es.txt": ("Igual que", "Visita el"),
    "flowed_bottom_post.eml": ("Reply", "Quote"),
    "flowed_softwrap.eml": ("This line ends", None),
    "gmail.eml": ("Hello", "Hi"),
    "hotmail.eml": ("Hello", "Hi"),
    "iphone.eml": ("Hello", "Hi"),
    "outlook.eml": ("Hello", "The manager's comment"),
    "thunderbird.eml": ("Hello", "Hi"),
}


def load(name):
    path = MAIL / "replies" / name
    if path.suffix == ".eml":
        return email.message_from_bytes(path.read_bytes(), policy=policy.default)
    if path.suffix == ".html":
        return compose(html=path.read_text())
    return compose(quopri.decodestring(path.read_bytes()).decode())


def insert(lines, before, text, is_html):
    """Puts lines in front of some words, with the quote prefix that those have."""
    found = re.search(rf"(> |&gt; )?{re.escape(before)}", text)
    added = "".join((found[1] or "") + line + ("<br>" if is_html else "\n") for line in lines)
    return text[: found.start()] + added + text[found.start() :]


@pytest.mark.parametrize("name", LAYOUTS)
def test_the_note_is_what_the_person_typed(name):
    expected = dict(row.split("\t") for row in (MAIL / "EXPECTED.tsv").read_text().splitlines())
    lines = unsigned(read(load(name))).splitlines()
    assert list(filter(None, lines)) == expected[f"replies/{name}"].split(r"\n")


@pytest.mark.parametrize("quote", [[MARKER, EARLIER], [EARLIER], [EARLIER, MARKER]])
@pytest.mark.parametrize("prefer", [("plain", "html"), ("html", "plain")])
@pytest.mark.parametrize("name", LAYOUTS)
def test_orders_in_each_layout_are_read_whole_and_quoted_ones_never(name, prefer, quote):
    body = load(name).get_body(prefer)
    is_html = body.get_content_subtype() == "html"
    typed, quoted = LAYOUTS[name]
    text = body.get_content()
    if quoted:
        text = insert(quote, quoted, text, is_html)
    text = insert(ORDERS, "Allo!" if "Allo!" in text else typed, text, is_html)
    flowed = body.get_param("format", "fixed")
    assert orders(read(compose(html=text) if is_html else compose(text, format=flowed))) == ORDERS


def test_every_robot_is_known_and_only_real_failures_kill_an_address():
    paths = [*MAIL.glob("bounces/*"), *MAIL.glob("autoreplies/*")]
    found = {path.stem: read(path.read_bytes()) for path in paths}
    assert all(incoming.automatic for incoming in found.values())
    dead = {
        name: i.bounce.recipients for name, i in found.items() if i.bounce and i.bounce.permanent
    }
    assert dead == {
        "lhost-exim-01": ["u1ef3c3@example.org"],
        "lhost-office365-03": ["u630d1e@example.org"],
        "lhost-postfix-01": ["u4a2646@example.org"],
    }
    # The other two blame the sender's network and its SPF record.
    gone = [name for name in dead if means_no_such_mailbox(found[name].bounce.reason)]
    assert gone == ["lhost-postfix-01"]


@pytest.mark.parametrize(
    ("sample", "name"),
    [
        ("apple_inline_nested", "small.jpg"),
        ("attachment_nonascii_filename", "ciële.txt"),
        ("attachment_only_email", "blah.gz"),
        ("attachment_with_base64_encoded_name", "This is a test.pdf"),
        ("attachment_with_unquoted_name", "This is a test.txt"),
        ("mutt_text_attachment", "x.txt"),
        ("thunderbird_rfc2231_nfd", "test pdf a\u0308o\u0308u\u0308ß.pdf"),
    ],
)
def test_each_attachment_layout_yields_its_file(sample, name):
    raw = (MAIL / "attachments" / f"{sample}.eml").read_bytes()
    *_, last = email.message_from_bytes(raw).walk()
    [file] = read(raw).attachments
    assert (file.name, file.data) == (name, last.get_payload(decode=True))
    assert file.inline_image == (name == "small.jpg")


def test_a_winmail_is_noticed_and_is_no_file():
    incoming = read((MAIL / "attachments" / "outlook_winmail.eml").read_bytes())
    assert (incoming.has_winmail, incoming.attachments) == (True, [])
