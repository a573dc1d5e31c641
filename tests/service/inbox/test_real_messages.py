"""Messages as real mail programs wrote them, sent to a live reply address."""

import email
import re

from tests.harness.club import HOLD
from tests.harness.post import committed, hand_in, on_one_database, turn_mails
from tests.mail.replies import compose
from tests.mail.test_real_mail import LAYOUTS, MAIL, insert, load
from tests.shared import needs_shared_data

pytestmark = [needs_shared_data, on_one_database]


def readdressed(raw, **headers):
    head, gap, body = re.split(rb"(\r?\n\r?\n)", raw, maxsplit=1)
    names = "|".join(headers).encode()
    head = re.sub(rb"(?im)^From .*\n|^(?:%s):.*(?:\n[ \t].*)*\n?" % names, b"", head + b"\n")
    added = "".join(f"{name}: {value}\n" for name, value in headers.items())
    return added.encode() + head.rstrip() + gap + body


def as_reply(raw, mail):
    return readdressed(raw, From=mail.to, To=mail.message["Reply-To"])


def laid_out(name, orders, earlier, below=""):
    typed, quoted = LAYOUTS[name]
    body = load(name).get_body(("plain", "html"))
    text, is_html = body.get_content(), body.get_content_subtype() == "html"
    if quoted:
        text = insert(earlier, quoted, text, is_html)
    text = insert(orders, "Allo!" if "Allo!" in text else typed, text, is_html)
    if is_html:
        return bytes(compose(html=f"{text}<p>{below}</p>"))
    return bytes(compose(f"{text}\n{below}", format=body.get_param("format", "fixed")))


async def test_orders_in_every_layout_are_committed_and_quoted_ones_never(club, ann, game, mails):
    earlier = ["deploy 4 Alaska", "deploy 1 Alaska"]
    await ann.send(game, 1, "\n".join(earlier))
    for armies, name in enumerate(LAYOUTS):
        orders = [HOLD["Ann"], f"move {armies + 1} Alaska to Kamchatka"]
        await hand_in(club, as_reply(laid_out(name, orders, earlier), mails["Ann"]))
        assert await committed(ann, game) == orders, name
        earlier = orders


async def test_an_order_at_the_foot_of_any_layout_is_played_or_refuses(club, ann, game, mails):
    attack = "attack 4 Alaska to Yukon"
    for name in LAYOUTS:
        raw = laid_out(name, [HOLD["Ann"]], [], attack)
        [receipt] = await hand_in(club, as_reply(raw, mails["Ann"]))
        assert attack in receipt.text.partition("Ignored")[0], name
        assert await committed(ann, game) in (None, [HOLD["Ann"], attack]), name


async def test_no_robot_is_answered_and_only_real_failures_kill_an_address(club, ann, game, mails):
    robots = [*MAIL.glob("autoreplies/*"), *MAIL.glob("bounces/*"), *MAIL.glob("sender-*/*")]
    assert await hand_in(club, *(as_reply(p.read_bytes(), mails["Ann"]) for p in robots)) == []

    dead, undone = set(), set()
    for path in robots:
        await club.admin.json("PATCH", f"/admin/players/{ann.id}", {"email": ann.email})
        await club.game(rules="relay")
        mail = (await club.mail("Ann"))[-1]
        key = mail.message["Message-ID"].strip("<>").partition("@")[0]
        raw = re.sub(rb"(u\w+|kijitora\w*)@[\w.]+\w", ann.email.encode(), path.read_bytes())
        assert await hand_in(club, readdressed(raw, To=f"turns+{key}@club.test")) == []
        if (await ann.get("/me"))["mail_problem"]:
            dead.add(path.stem)
        elif (await ann.get("/me/outbox"))["items"][0]["state"] == "queued":
            undone.add(path.stem)
    assert dead == {"lhost-postfix-01"}
    blamed = {path.stem for path in MAIL.glob("sender-blamed/*")}
    assert undone == {"lhost-exim-01", "lhost-office365-03", *blamed}


async def test_each_attachment_layout_is_relayed_byte_for_byte(club):
    for path in sorted(MAIL.glob("attachments/*")):
        await club.game(rules="relay")
        # Apple's sample is a picture within the text, which would be taken for a logo.
        raw = path.read_bytes().replace(b"image/jpeg", b"application/octet-stream")
        *_, answer = await hand_in(club, as_reply(raw, (await turn_mails(club))["Ann"]))
        *_, last = email.message_from_bytes(raw).walk()
        expected = [] if "winmail" in path.name else [last.get_payload(decode=True)]
        assert list(answer.files.values()) == expected, path.name
