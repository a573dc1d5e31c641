"""A large part's body is kept from the library's parser, which must change nothing."""

import base64
import email
import quopri
from unittest.mock import patch

from hypothesis import given, settings
from hypothesis import strategies as st

from turnpost.mail.incoming import mime

ENCODERS = {
    "base64": base64.encodebytes,
    "BASE64": lambda data: base64.encodebytes(data).replace(b"=", b""),
    "quoted-printable": quopri.encodestring,
    "8bit": bytes,
}
LINES = [b"", b"x", b"\xff\x00", b"--", b"--b", b"--b1x", b" --b1", b"--b1-", b"A: b", b"\r", b"="]


@st.composite
def parts(draw, depth=0):
    kind = draw(st.sampled_from(["leaf", "bare", *["multipart", "message"] * (depth < 3)]))
    if kind == "message":
        return b"Content-Type: message/rfc822\n\n" + draw(parts(depth + 1))
    if kind == "multipart":
        line = b"--b%d" % depth + draw(st.sampled_from([b"", b" \t"]))
        children = draw(st.lists(parts(depth + 1), min_size=1, max_size=3))
        head = b"Content-Type: multipart/mixed; boundary=b%d\n\nbefore\n\n" % depth
        inner = b"".join(b"%b\n%b\n" % (line, child) for child in children)
        return head + inner + b"--b%d--\n\nafter" % depth
    data = b"\n".join(draw(st.lists(st.sampled_from(LINES), max_size=8)))
    if kind == "bare":
        return b"\n" + data
    name = draw(st.sampled_from(list(ENCODERS)))
    return b"Content-Transfer-Encoding: %b\n\n%b" % (name.encode(), ENCODERS[name](data))


def contents(message):
    return [(part.get_content_type(), part.get_payload(decode=True)) for part in message.walk()]


@settings(max_examples=300)
@given(parts(), st.sampled_from([b"\n", b"\r\n"]))
def test_each_part_is_what_the_library_alone_makes_of_it(part, line_end):
    raw = (b"Subject: x\n" + part).replace(b"\n", line_end)
    with patch.object(mime, "_LARGE", 0):
        assert contents(mime.parse(raw)) == contents(email.message_from_bytes(raw))
