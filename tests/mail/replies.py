"""Making replies, and reading their orders with a parser of two verbs."""

import re
from email.message import EmailMessage

from turnpost.engine import Problem
from turnpost.engine.order_parsing import tidy
from turnpost.mail.incoming import read_message
from turnpost.service.inbox.wrapped_orders import rejoin_wrapped_orders

ADDRESS = "turns@club.example"
HEADERS = b"From: Ann <ann@example.org>\r\nTo: turns+abc@club.example\r\n"
ORDERS = ["deploy 5 Alaska", "move 7 Alaska to Yukon"]
EARLIER = "deploy 9 Peru"


def parse(line):
    if re.fullmatch(r"deploy \d+ \w+|move \d+ \w+( to [A-Z]\w+( Territories)?)+", line):
        return line
    return Problem("wrong", line) if line.lower().startswith(("deploy", "move")) else None


def orders(incoming):
    """The orders, and in their places the lines that would refuse the list."""
    lines = rejoin_wrapped_orders(incoming.typed, parse)
    return [tidy(line) for line in lines if parse(tidy(line))]


def unsigned(incoming):
    """What the sender typed, without their signature or runs of blank lines."""
    text = "\n".join(line.text for line in incoming.typed if not line.in_signature)
    return re.sub(r"\n{3,}", "\n\n", text).strip()


def compose(text=None, html=None, **parameters):
    message = EmailMessage()
    message["From"], message["To"] = "Ann <ann@example.org>", "turns+abc@club.example"
    if text is not None:
        message.set_content(text, cte="base64", params=parameters)
    if html is not None:
        (message.set_content if text is None else message.add_alternative)(html, subtype="html")
    return message


def read(message):
    return read_message(message if isinstance(message, bytes) else bytes(message), ADDRESS)


def reply(text=None, html=None, **parameters):
    return read(compose(text, html, **parameters))
