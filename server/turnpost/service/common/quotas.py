"""How much mail and storage one person may cause. Counted in the database, for all processes."""

from dataclasses import dataclass
from datetime import timedelta

from turnpost.service.common.errors import TooOften
from turnpost.service.common.server import Server
from turnpost.store import keys, quotas
from turnpost.store.database import Connection

DAY = timedelta(days=1)
HOUR = timedelta(hours=1)


@dataclass(frozen=True)
class Quota:
    limit: int
    what: str
    period: timedelta = DAY


INVITATIONS_SENT = Quota(200, "invitations a day from one player")
INVITATIONS_BETWEEN = Quota(20, "invitations a day from one player to one address")
INVITATIONS_RECEIVED = Quota(50, "invitations a day to one address")
SIGN_INS_ASKED = Quota(200, "sign-in mails a day asked for from one network address")
# Lower than the next, so that no one stranger can use up a member's sign-ins.
SIGN_INS_BETWEEN = Quota(10, "sign-in mails a day from one network address to one address")
SIGN_INS_RECEIVED = Quota(30, "sign-in mails a day to one address")
LINKS_RECEIVED = Quota(10, "fresh links a day to one seat")
ADDRESS_CHANGES = Quota(5, "changes of address a day")
UNANSWERED_MAILS = Quota(20, "mails an hour about one game to a seat that isn't playing", HOUR)
UNANSWERED_A_DAY = Quota(60, "mails a day about one game to a seat that isn't playing")
RESENDS = Quota(20, "messages sent again a day")
GAMES = Quota(200, "new games a day")
COMPETITIONS = Quota(20, "new competitions a day")
ENTRIES = Quota(20, "entries to competitions a day")
UPLOADS = Quota(100, "maps and scenarios a day")
MESSAGES = Quota(300, "messages a day")
HOST_ACTS = Quota(100, "host's acts and proposals a day")
DECLINES = Quota(20, "mails a day to one host that one player has declined")
OFFERS_OF = Quota(3, "offers of one game's vacant seats a day")
OFFERS_BY = Quota(10, "offers of vacant seats a day that one player causes")
REMINDERS = Quota(24, "reminders a day to one player")
ALERTS = Quota(20, "mails a day to the admin about one kind of alert")


def normalised_address(email: str) -> str:
    """The same for all the spellings that commonly reach one reader: `A.nn+1@x` and `ann@x`."""
    local, _, domain = email.lower().rpartition("@")
    return f"{local.partition('+')[0].replace('.', '')}@{domain}"


async def charge(server: Server, connection: Connection, quota: Quota, subject: str) -> None:
    """Count one more, or raise. The count is undone with the transaction."""
    if not server.settings.rate_limit:
        return
    now, key = server.now(), keys.hashed(f"{quota.what} {subject}")
    used, resets_at = await quotas.count_one(connection, key, now, quota.period)
    if used > quota.limit:
        wait = (resets_at - now).total_seconds()
        raise TooOften(f"the limit is {quota.limit} {quota.what}", wait)


async def allows(server: Server, connection: Connection, quota: Quota, subject: str) -> bool:
    """For a mail that is left out past its cap, while what caused it goes ahead."""
    try:
        await charge(server, connection, quota, subject)
    except TooOften:
        return False
    return True
