"""Trouble with reaching an SMTP or IMAP server, in plain words and with the way to mend it."""

import socket
import ssl

from turnpost.engine.text import shorten
from turnpost.settings import PREFIX, MailServer


def explain(server: MailServer, error: Exception | str, *, login: bool = False) -> str:
    kind = server.scheme[:4].upper()
    who = f"the {kind} server {server.host}:{server.port}"
    said = redact(str(error), server)
    if login:
        return (
            f"{who} refused the login ({said}); check the user in {PREFIX}{kind}_URL and the "
            f"password in {PREFIX}{kind}_PASSWORD, which many providers want to be an app password"
        )
    return f"{who} {_trouble(error, said, kind)}"


def redact(answer: str, server: MailServer) -> str:
    """A server's answer as one short line that can be stored, without the password."""
    if server.password:
        answer = answer.replace(server.password, "***")
    printable = "".join(letter if letter.isprintable() else " " for letter in answer)
    return shorten(" ".join(printable.split()), 300)


def _trouble(error: Exception | str, said: str, kind: str) -> str:
    setting, scheme = f"{PREFIX}{kind}_URL", kind.lower()
    match error:
        case ssl.SSLCertVerificationError():
            return (
                f"has a TLS certificate that can't be trusted ({error.verify_message}); use the "
                "host name on the certificate, or point SSL_CERT_FILE at your own authority's file"
            )
        case ssl.SSLError():
            return f"failed to start TLS ({error.reason}); this port may want {scheme}://"
        case socket.gaierror():
            return f"has a name that can't be found; check its spelling in {setting}"
        case ConnectionRefusedError():
            return f"refuses connections; check that it is running, and the port in {setting}"
        case TimeoutError():
            return (
                f"didn't answer in time; a firewall may block the port, or it may want {scheme}s://"
            )
    if "AUTH extension" in said:
        return f"offers no login here; check the scheme and port in {setting}, or drop the user"
    if "STARTTLS" in said or "TLS not supported" in said:
        return f"offers no STARTTLS, so nothing was sent to it; try {scheme}s:// on its TLS port"
    return f"failed: {said}"
