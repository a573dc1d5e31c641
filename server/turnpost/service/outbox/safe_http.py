"""Posting to a URL that a user chose, without letting it reach into the server's own network."""

import asyncio
import re
import socket
import ssl
from collections.abc import Awaitable, Callable, Sequence
from concurrent.futures import ThreadPoolExecutor
from datetime import UTC, datetime, timedelta
from email.utils import parsedate_to_datetime
from functools import cache
from ipaddress import IPv4Address, IPv6Address, IPv6Network, ip_address

import httpx

Resolver = Callable[[str], Awaitable[Sequence[str]]]

SECONDS = 15
AT_ONCE = 250
"""Calls under way in one process. Each holds a socket, and a process may have only 1,024."""
LONGEST_WAIT = timedelta(days=1)
_NAT64 = IPv6Network("64:ff9b::/96")
_GLOBAL_UNICAST = IPv6Network("2000::/3")
# The event loop's own few threads for this would all be held by a name server that never answers.
_LOOK_UPS = ThreadPoolExecutor(AT_ONCE, "look-up")


class CallFailed(Exception):
    def __init__(
        self, cause: str, *, for_good: bool = False, answer: httpx.Response | None = None
    ) -> None:
        super().__init__(cause)
        self.for_good = for_good
        self.status = answer.status_code if answer else None
        self._retry_after = answer.headers.get("Retry-After", "") if answer else ""

    def wait_asked(self, now: datetime) -> timedelta:
        """By `Retry-After`, which holds seconds or a date. Zero if it holds neither."""
        try:
            if re.fullmatch(r"[0-9]+(\.[0-9]+)?", self._retry_after):
                seconds = float(self._retry_after)
            else:
                date = parsedate_to_datetime(self._retry_after)
                seconds = (date.replace(tzinfo=date.tzinfo or UTC) - now).total_seconds()
        except (ValueError, OverflowError):
            seconds = 0
        return timedelta(seconds=min(max(seconds, 0), LONGEST_WAIT.total_seconds()))


async def look_up(host: str) -> Sequence[str]:
    asking = _LOOK_UPS.submit(socket.getaddrinfo, host, None, type=socket.SOCK_STREAM)
    found = await asyncio.wrap_future(asking)
    return [str(entry[4][0]) for entry in found]


def is_public(address: IPv4Address | IPv6Address) -> bool:
    if isinstance(address, IPv6Address):
        translated = IPv4Address(address.packed[-4:]) if address in _NAT64 else None
        if inner := address.ipv4_mapped or address.sixtofour or translated:
            return is_public(inner)
        return address in _GLOBAL_UNICAST and address.is_global
    return address.is_global and not address.is_multicast


def is_plainly_private(host: str) -> bool:
    """What can be told with no look-up."""
    try:
        return not is_public(ip_address(host))
    except ValueError:
        return host.rstrip(".").rpartition(".")[2] == "localhost"


async def post(
    url: str, body: bytes, headers: dict[str, str], resolver: Resolver, *, allow_private: bool
) -> None:
    target = httpx.URL(url)
    try:
        async with asyncio.timeout(SECONDS):
            addresses = await resolver(target.raw_host.decode())
            if not allow_private and not all(is_public(ip_address(one)) for one in addresses):
                raise CallFailed("its host has a private or loopback address", for_good=True)
            answer = await _post_to_any(addresses, target, body, headers)
    except TimeoutError:
        raise CallFailed(f"it didn't answer within {SECONDS} seconds") from None
    except (OSError, UnicodeError, httpx.HTTPError) as error:
        raise CallFailed(f"it can't be reached ({type(error).__name__})") from None
    status = answer.status_code
    if 300 <= status < 400:
        raise CallFailed(f"it answered {status}, and redirects aren't followed", for_good=True)
    if not 200 <= status < 300:
        raise CallFailed(f"it answered {status}", answer=answer)


async def _post_to_any(
    addresses: Sequence[str], target: httpx.URL, body: bytes, headers: dict[str, str]
) -> httpx.Response:
    """To the very addresses that were checked, so that a second DNS answer can't differ."""
    headers = {**headers, "Host": target.netloc.decode()}
    name = {"sni_hostname": target.raw_host.decode()}
    failure: Exception = OSError()
    timeout = httpx.Timeout(SECONDS, connect=SECONDS / 3)
    async with httpx.AsyncClient(verify=_tls(), trust_env=False, timeout=timeout) as client:
        for address in addresses:
            pinned = target.copy_with(host=address)
            try:
                # Streamed, so that the answer's body, of whatever size, is never read.
                async with client.stream(
                    "POST", pinned, content=body, headers=headers, extensions=name
                ) as answer:
                    return answer
            except (httpx.ConnectError, httpx.ConnectTimeout) as error:
                failure = error
    raise failure


@cache
def _tls() -> ssl.SSLContext:
    return ssl.create_default_context()
