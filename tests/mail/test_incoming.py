from datetime import UTC, datetime

import pytest
from hypothesis import given, settings
from hypothesis import strategies as st

from tests.mail.replies import ADDRESS, EARLIER, HEADERS, ORDERS, compose, orders, read, unsigned
from turnpost.mail.incoming import MAX_BYTES, File, Unreadable, is_ours
from turnpost.mail.letter import Attachment, Letter, serialise
from turnpost.mail.smtp_errors import means_no_such_mailbox

LETTER = serialise(
    Letter(
        "ann@example.org",
        "Turn 3",
        "Your move.",
        "<p>Your move.</p>",
        "m1@club.example",
        datetime(2026, 5, 1, tzinfo=UTC),
        reply_to="turns+abc@club.example",
        attachments=[Attachment("Zoë.json", "application/json", b"{}")],
        picture=b"png",
    ),
    ADDRESS,
)


def report(action, status, answer="No such user"):
    return (
        (
            "From: MAILER-DAEMON@example.org\nTo: turns+env@club.example\n"
            "Content-Type: multipart/report; report-type=delivery-status; boundary=b\n\n"
            "--b\n\nSorry.\n--b\nContent-Type: message/delivery-status\n\n"
            "Reporting-MTA: dns; mx\n\n"
            f"Final-Recipient: rfc822; Ann@example.org\nAction: {action}\nStatus: {status}\n"
            f"Diagnostic-Code: smtp; {answer}\n\n--b\nContent-Type: message/rfc822\n\n"
        ).encode()
        + LETTER
        + b"\n--b--\n"
    )


@pytest.mark.parametrize(
    ("header", "token"),
    [
        ("To: Turnpost <TURNS+AbC@Club.Example>", "abc"),
        ("To: bob@example.org\r\nCc: eve@example.org,\r\n turns+abc@club.example", "abc"),
        ("To: undisclosed-recipients:;\r\nDelivered-To: turns+abc@club.example", "abc"),
        ("To: turns@club.example", None),
        ("To: returns+abc@club.example", None),
        ("To: turns+abc@club.example.org", None),
        ("Subject: turns+abc@club.example", None),
    ],
)
def test_the_token_is_found_among_the_recipients(header, token):
    raw = f"From: ann@example.org\r\n{header}\r\n\r\nturns+body@club.example".encode()
    assert read(raw).token == token
    assert is_ours(raw, ADDRESS) == (token is not None)


@pytest.mark.parametrize(
    ("written", "sender"),
    [
        ("Lee, Ann <Ann@Example.org>", "ann@example.org"),
        ("ann@example.org (Ann <3)", "ann@example.org"),
        ('"<ann@example.org>" <eve@example.org>', "eve@example.org"),
        ("ann@example.org <eve@example.org>", "eve@example.org"),
        ("ann@example.org\r\nFrom: eve@example.org", None),
        ("Zoë <zoë@example.org>", "zoë@example.org"),
    ],
)
def test_the_sender_is_the_one_address_in_from(written, sender):
    incoming = read(f"From: {written}\r\n\r\n".encode())
    assert incoming.sender == sender
    assert incoming.is_from("ANN@example.org") == (sender == "ann@example.org")


def test_a_domain_is_the_same_in_unicode_and_in_ascii():
    assert read(b"From: ann@xn--kln-sna.example\r\n\r\n").is_from("ann@köln.example")


def test_a_message_with_no_id_is_known_by_its_digest():
    assert read(b"Message-ID:\r\n <a@b>\r\n\r\n").message_id == "a@b"
    one, again, other = (read(HEADERS + body).message_id for body in (b"\n1", b"\n1", b"\n2"))
    assert one == again != other


@pytest.mark.parametrize(
    "header",
    [
        "Auto-Submitted: auto-replied",
        "Return-Path: <>",
        "Precedence: Bulk",
        "X-Apple-Action: VACATION",
        "X-MS-Exchange-Inbox-Rules-Loop: ann@example.org",
        "X-Autoreply: yes",
        "X-Autorespond: away",
        "Subject: Automatic reply: Turn 3",
        "Content-Type: multipart/report; report-type=disposition-notification",
    ],
)
def test_automatic_mail_holds_nothing_to_obey(header):
    incoming = read(HEADERS + f"{header}\r\n\r\n{ORDERS[0]}".encode())
    assert (incoming.automatic, incoming.bounce, incoming.lines) == (True, None, [])


def test_our_own_mail_is_automatic_and_a_persons_is_not():
    assert read(LETTER).automatic
    assert not read(b"From: postmaster@example.org\r\nAuto-Submitted: no\r\n\r\npass").automatic


def test_a_bounce_names_the_recipient_the_reason_and_our_message():
    bounce = read(report("failed", "5.1.1")).bounce
    assert bounce.permanent and means_no_such_mailbox(bounce.reason)
    assert (bounce.recipients, bounce.reason) == (["ann@example.org"], "5.1.1 No such user")
    assert (bounce.tokens, bounce.message_ids) == (["env", "abc"], ["m1@club.example"])


@pytest.mark.parametrize(
    ("action", "status"), [("delayed", "4.4.1"), ("failed", "5.3.4"), ("failed", "5.2.2")]
)
def test_a_delay_a_large_message_or_a_full_mailbox_kills_no_address(action, status):
    bounce = read(report(action, status, "Sorry")).bounce
    assert bounce.permanent == (action == "failed") and not means_no_such_mailbox(bounce.reason)


def test_a_report_of_success_is_no_bounce():
    incoming = read(report("relayed", "2.0.0"))
    assert (incoming.automatic, incoming.bounce) == (True, None)


def test_a_bounce_in_free_text_is_read_too():
    raw = (
        b"From: MAILER-DAEMON@example.org\nTo: turns@club.example\n"
        b"X-Failed-Recipients: ann@example.org\n\nIt failed: 550 unknown\n\n"
    ) + LETTER
    bounce = read(raw).bounce
    assert (bounce.permanent, bounce.reason) == (True, "550 unknown")
    assert (bounce.tokens, bounce.message_ids) == (["abc"], ["m1@club.example"])
    assert is_ours(raw, ADDRESS)


@given(st.binary(), st.text(st.characters(categories=["L", "N"]), min_size=1, max_size=80))
def test_a_file_comes_out_byte_for_byte(data, name):
    message = compose("Your move.")
    message.add_attachment(data, "application", "octet-stream", filename=name)
    assert read(message).attachments == [File(name, data)]


def test_signatures_and_enclosed_mail_are_no_files_and_logos_are_inline():
    message = compose("Here.", '<img src="cid:logo">')
    message.get_body("html").add_related(b"logo", "image", "png", cid="<logo>")
    message.add_attachment(b"sig", "application", "pkcs7-signature", filename="smime.p7s")
    message.add_attachment(b"tnef", "application", "octet-stream", filename="WINMAIL.DAT")
    message.add_attachment(compose(EARLIER))
    message.add_attachment(b"save", "image", "png", filename="save.png")
    incoming = read(message)
    assert incoming.attachments == [
        File("attachment.png", b"logo", True),
        File("save.png", b"save"),
    ]
    assert (unsigned(incoming), incoming.has_winmail) == ("Here.", True)


def test_a_body_that_goes_on_after_a_file_is_one_body():
    message = compose(ORDERS[0])
    message.add_attachment(b"save", "application", "zip", disposition="inline", filename="a.zip")
    message.add_attachment(f"{ORDERS[1]}\n> {EARLIER}", filename="ATT00001.txt")
    incoming = read(message)
    assert (orders(incoming), incoming.attachments) == (ORDERS, [File("a.zip", b"save")])


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16", "cp1252"])
@pytest.mark.parametrize("label", ["us-ascii", "iso-8859-1", "utf-8", "unknown-8bit"])
def test_an_attached_text_file_is_read_whatever_its_label(encoding, label):
    message = compose("Attached.")
    data = "deploy 5 Québec\r\npass\r\n".encode(encoding)
    message.add_attachment(data, "text", "plain", filename="orders", params={"charset": label})
    assert read(message).attached_lines == ["deploy 5 Québec", "pass"]


@pytest.mark.parametrize("charset", ["utf-8", "iso-8859-1", "windows-1252", "utf-16", "gb18030"])
def test_a_body_is_read_in_the_character_set_that_it_declares(charset):
    label = f"Content-Type: text/plain; charset={charset}\n\n".encode()
    assert read(HEADERS + label + "Québec".encode(charset)).lines == ["Québec"]


@pytest.mark.parametrize(
    ("label", "codec", "word"),
    [
        ("windows-874", "cp874", "ไทย"),
        ("iso-8859-8-i", "hebrew", "שלום"),
        ("unknown-8bit", "utf-8", "é"),
    ],
)
def test_labels_that_mail_programs_write_and_python_lacks_are_known(label, codec, word):
    header = f"Content-Type: text/plain; charset={label}\n\n".encode()
    assert read(HEADERS + header + word.encode(codec)).lines == [word]


def test_a_byte_that_does_not_fit_the_character_set_spoils_only_itself():
    raw = HEADERS + b"Content-Type: text/plain; charset=utf-8\n\nZo\xeb\npass"
    assert read(raw).lines == ["Zo\ufffd", "pass"]


@pytest.mark.parametrize(
    "written",
    [
        "filename=Zoë 3.sav",
        "filename==?utf-8?B?Wm/DqyAzLnNhdg==?=",
        'filename="=?iso-8859-1?Q?Zo=EB?=\n =?iso-8859-1?Q?_3.sav?="',
        "filename*0*=utf-8''Zo%C3; filename*1*=%AB%203.sav",
    ],
)
def test_a_files_name_is_read_however_it_is_written(written):
    raw = HEADERS + f"Content-Disposition: attachment; {written}\n\nsave".encode()
    assert [file.name for file in read(raw).attachments] == ["Zoë 3.sav"]


def nested(depth):
    levels = (
        b"Content-Type: multipart/mixed; boundary=%d\n\n--%d\n" % (n, n) for n in range(depth)
    )
    return HEADERS + b"".join(levels)


MIXED = HEADERS + b"Content-Type: multipart/mixed; boundary=b\n\n"


@pytest.mark.parametrize(
    ("make", "cause"),
    [
        (lambda: b"", "no headers"),
        (lambda: b"\x89PNG\r\n", "no headers"),
        (lambda: bytes(MAX_BYTES + 1), "bytes"),
        (lambda: HEADERS + b"\r" * 1_000_001, "lines"),
        (lambda: nested(5000), "20 levels"),
        (lambda: b"Content-Type: message/rfc822\n\n" * 5000, "20 levels"),
        (lambda: MIXED + b"--b\n\nx\n" * 5000, "200 MIME parts"),
        (lambda: HEADERS * 3000, "headers"),
        (lambda: b"Subject: " + b"a " * 40_000, "characters in one header"),
        (lambda: HEADERS + b"Content-Type: text/plain; charset=none\n\nx", "character set"),
        (lambda: HEADERS + b"Content-Type: text/plain; charset=punycode\n\nx", "character set"),
        (lambda: b'Content-Type: text/plain; a="' + b";" * 5000, "parameters"),
        (lambda: HEADERS + b"Content-Type: text/html\n\n" + b"<p>" * 40_000, "HTML tags"),
        (lambda: MIXED + b"--b\n\ndeploy 5 Alaska\nmove 7 Al", "cut short"),
        (lambda: HEADERS + b"Content-Transfer-Encoding: base64\n\nAAAAA", "damaged"),
        (lambda: HEADERS + b"Content-Type: application/pkcs7-mime\n\nx", "encrypted"),
    ],
)
def test_what_cannot_be_read_is_refused_with_its_cause(make, cause):
    with pytest.raises(Unreadable, match=cause):
        read(make())


SAMPLES = [report("failed", "5.1.1"), LETTER.replace(b"Auto-Submitted", b"X")]
DEBRIS = st.binary(max_size=8) | st.sampled_from(
    [b"\n", b"\n\n", b"\0", b'"', b";", b"*", b"*0*=", b"=?x?b?=?=", b"=?utf-7?q?+2AA-?=", b"\xff"]
)


@settings(max_examples=300)
@given(st.sampled_from(SAMPLES), st.lists(st.tuples(st.integers(0, 2200), DEBRIS), max_size=12))
def test_a_damaged_message_is_refused_or_gives_text_that_can_be_stored(raw, edits):
    for at, debris in edits:
        raw = raw[:at] + debris + raw[at + 1 :]
    is_ours(raw, ADDRESS)
    try:
        incoming = read(raw)
    except Unreadable as error:
        texts = [str(error)]
    else:
        texts = [incoming.message_id, incoming.sender or "", *incoming.lines]
        texts += [file.name for file in incoming.attachments]
        texts += [incoming.bounce.reason, *incoming.bounce.recipients] if incoming.bounce else []
    assert b"\0" not in "".join(texts).encode()
