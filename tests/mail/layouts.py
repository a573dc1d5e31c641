"""A reply to a real mail of ours, laid out as each kind of mail program does it."""

import textwrap
from email.utils import make_msgid

from tests.mail.replies import compose

WROTE = "On Fri, 1 May 2026 at 10:00, Turnpost <turns@club.test> wrote:"


def header(sender="Turnpost <turns@club.test>", subject="Turn 1"):
    return f"{'_' * 32}\nFrom: {sender}\nSent: 1 May 2026 10:00\nTo: Ann\nSubject: {subject}\n"


def wrapped(text, width):
    options = {"break_long_words": False, "break_on_hyphens": False}
    return "\n".join(textwrap.fill(line, width, **options) for line in text.splitlines())


def prefixed(text):
    return textwrap.indent(text, "> ", lambda _: True)


def text_layouts(mail, width):
    outlook = f"{header(subject=mail.subject)}\n{mail.text}"
    return {
        "outlook": outlook,
        "outlook, wrapped": wrapped(outlook, width),
        "no header": wrapped(mail.text, width),
        "prefixed": f"{WROTE}\n{prefixed(mail.text)}",
        "wrapped, then prefixed": f"{WROTE}\n{prefixed(wrapped(mail.text, width))}",
        "prefixed, then wrapped": f"{WROTE}\n{wrapped(prefixed(mail.text), width)}",
    }


def html_layouts(mail):
    """Each is the HTML before and after what is typed below the quote."""
    ours = mail.html.partition("<body>")[2].partition("</body>")[0]
    fields = header(subject=mail.subject).replace("\n", "<br>")
    wrote = f"<div>{WROTE.replace('<', '&lt;')}</div>"
    return {
        "outlook on the web": (f'<hr><div id="divRplyFwdMsg">{fields}</div><div>{ours}</div>', ""),
        "outlook in html": (f"<p>{fields}</p>{ours}", ""),
        "gmail": (f"{wrote}<blockquote>{ours}</blockquote>", ""),
        "gmail, within the quote": (f"{wrote}<blockquote>{ours}", "</blockquote>"),
        "yahoo": (f'<div class="yahoo_quoted">{wrote}<div>{ours}</div>', "</div>"),
    }


def replies_to(mail, above, below="", width=72):
    """By the name of the layout."""
    texts = text_layouts(mail, width).items()
    found = {name: compose(f"{above}\n\n{quote}\n{below}") for name, quote in texts}
    for name, (quote, end) in html_layouts(mail).items():
        found[name] = compose(html=f"<pre>{above}</pre>{quote}<pre>{below}</pre>{end}")
    return found


def addressed(message, mail):
    message.replace_header("From", mail.to)
    message.replace_header("To", mail.message["Reply-To"])
    message["Message-ID"] = make_msgid(domain="pc.test")
    return bytes(message)
