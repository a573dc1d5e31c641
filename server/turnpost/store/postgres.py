"""Opening one connection to Postgres, from a URL as hosting providers print it."""

import ssl
from collections.abc import Mapping
from typing import Any
from urllib.parse import parse_qsl, quote, urlencode, urlsplit

import asyncpg

from turnpost.settings import SetupError

# These are for other clients. asyncpg would send them to the server, which would refuse them.
_IGNORED = {
    "channel_binding",
    "fallback_application_name",
    "gssencmode",
    "keepalives",
    "keepalives_count",
    "keepalives_idle",
    "keepalives_interval",
    "load_balance_hosts",
    "pgbouncer",
    "sslcompression",
    "sslsni",
    "tcp_user_timeout",
}


def arguments_of(url: str) -> dict[str, Any]:
    """For `connect`. Raises ValueError if it is no URL."""
    parts = urlsplit(url)
    parts.port  # noqa: B018 - raises if it isn't a number
    given = dict(parse_qsl(parts.query))
    if given.get("gssencmode") == "require":
        raise _wrong("gssencmode=require isn't supported; use sslmode")
    try:
        seconds = int(given.pop("connect_timeout", 10))
    except ValueError:
        raise _wrong("connect_timeout must be a whole number of seconds") from None
    arguments: dict[str, Any] = {"timeout": seconds if seconds > 0 else None}
    if given.get("sslrootcert") == "system":
        arguments["ssl"] = _trusting_the_system(given)
    query = urlencode({k: v for k, v in given.items() if k not in _IGNORED}, quote_via=quote)
    return arguments | {"dsn": f"postgresql://{parts.netloc}{parts.path}?{query}"}


async def connect(arguments: Mapping[str, Any]) -> tuple[Any, bool]:
    """Also says whether a pooler, such as PgBouncer, stands between.

    A pooler may give each transaction another session, so nothing can be kept in one: no setting,
    and no statement with a name.
    """
    try:
        connection = await asyncpg.connect(**arguments)
        try:
            # A pooler greets its client with a process id that it made up.
            same = f"SELECT WHERE pg_backend_pid() = {connection.get_server_pid()}"
            if await connection.execute(same) == "SELECT 1":
                return connection, False
        except BaseException:
            connection.terminate()
            raise
        await connection.close()
        return await asyncpg.connect(**arguments, statement_cache_size=0), True
    except (asyncpg.PostgresError, ValueError) as error:
        # Whatever the reason, such as a parameter that nobody knows, there is no connection.
        raise ConnectionError(str(error)) from error


def _trusting_the_system(given: Mapping[str, str]) -> ssl.SSLContext:
    # Anyone can get a certificate that the system trusts, so libpq too insists on the host's name.
    if given.get("sslmode", "verify-full") != "verify-full":
        raise _wrong("sslrootcert=system needs sslmode=verify-full")
    context = ssl.create_default_context()
    context.set_alpn_protocols(["postgresql"])
    if own := given.get("sslcert"):
        try:
            context.load_cert_chain(own, given.get("sslkey"), given.get("sslpassword", ""))
        except OSError as error:
            raise _wrong(f"can't use sslcert and sslkey: {error.strerror}") from None
    return context


def _wrong(cause: str) -> SetupError:
    return SetupError(f"TURNPOST_DATABASE_URL: {cause}")
