"""Header values that say what was meant and nothing else, whatever a user typed."""

import re
from email.header import Header
from email.utils import parseaddr
from email.utils import quote as escape
from urllib.parse import quote

import idna

_ADDRESS = re.compile(r'[^\s<>(),;:"\\@]+@[^\s<>(),;:"\\@]+')
_BRACKETED = re.compile(r"[!-;=?-~]{1,900}")
_PLAIN_FILE_NAME = re.compile(r"[\w.,+()-]+(?: [\w.,+()-]+)*", re.ASCII)
_MAX_SUBJECT = 400
_NAME_CHUNK = 60
"""Characters of a file's name on one line: at 12 bytes each, still within SMTP's 998."""


def text(value: str) -> str:
    """One line of free text, such as a subject."""
    line = " ".join(re.sub(r"[\x00-\x1f\x7f\ud800-\udfff]", " ", value).split())[:_MAX_SUBJECT]
    if line.isascii() and "=?" not in line:
        return line
    return Header(line, "utf-8", header_name="Subject").encode()


def address(value: str) -> str:
    """A bare address. Its domain is put in ASCII, so that only a local part needs SMTPUTF8."""
    if not (value.isprintable() and _ADDRESS.fullmatch(value)):
        raise ValueError(f"{value!r} is not a mail address")
    local, _, domain = value.partition("@")
    return f"{local}@{ascii_domain(domain)}"


def ascii_domain(domain: str) -> str:
    return domain if domain.isascii() else idna.encode(domain, uts46=True).decode()


def named_address(value: str) -> str:
    """An address that may have a name in front."""
    name, bare = parseaddr(value)
    phrase = text(name)
    if not phrase:
        return address(bare)
    if not phrase.startswith("=?"):
        phrase = f'"{escape(phrase)}"'
    return f"{phrase} <{address(bare)}>"


def bracketed(value: str) -> str:
    if not _BRACKETED.fullmatch(value):
        raise ValueError(f"{value!r} can't stand between angle brackets in a header")
    return f"<{value}>"


def link(url: str) -> str:
    return bracketed(quote(url, safe="%/:?#[]@!$&'()*+,;="))


def disposition(name: str) -> str:
    """An attachment's `Content-Disposition`, with any unusual name as RFC 2231 has it."""
    if len(name) <= 255 and _PLAIN_FILE_NAME.fullmatch(name):
        return f'attachment; filename="{name}"'
    chunks = [
        quote(name[at : at + _NAME_CHUNK], safe="") for at in range(0, len(name), _NAME_CHUNK)
    ]
    if len(chunks) <= 1:
        return f"attachment;\n filename*=utf-8''{''.join(chunks)}"
    chunks[0] = "utf-8''" + chunks[0]
    return "attachment" + "".join(f";\n filename*{n}*={chunk}" for n, chunk in enumerate(chunks))
