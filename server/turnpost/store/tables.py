"""The schema. A change here needs a migration; a test checks that the two agree."""

from typing import Any

from sqlalchemy import (
    BigInteger,
    Boolean,
    Column,
    Float,
    ForeignKey,
    Index,
    Integer,
    LargeBinary,
    MetaData,
    Table,
    Text,
    UniqueConstraint,
    false,
    text,
    true,
)

from turnpost.store.columns import Json, Packed, Serial, Time

metadata = MetaData(
    naming_convention={
        "pk": "pk_%(table_name)s",
        "fk": "fk_%(table_name)s_%(column_0_name)s",
        "uq": "uq_%(table_name)s_%(column_0_N_name)s",
        "ix": "ix_%(table_name)s_%(column_0_N_name)s",
    }
)


def _required(name: str, kind: Any, **options: Any) -> Column[Any]:
    return Column(name, kind, nullable=False, **options)


def _key(name: str, kind: Any) -> Column[Any]:
    return Column(name, kind, primary_key=True, autoincrement=kind is Serial)


def _game(**options: Any) -> Column[str]:
    return Column("game_id", Text, ForeignKey("games.id", ondelete="CASCADE"), **options)


def _player(name: str = "player_id", **options: Any) -> Column[str]:
    return Column(name, Text, ForeignKey("players.id"), **options)


def _competition(**options: Any) -> Column[str]:
    to = ForeignKey("competitions.id", ondelete="CASCADE")
    return Column("competition_id", Text, to, **options)


def _index_where(condition: str, *columns: str, unique: bool = False) -> Index:
    """An index of the few rows that matter, which stays small however many others there are."""
    where = text(condition)
    return Index(None, *columns, unique=unique, postgresql_where=where, sqlite_where=where)


# One row, with id 1.
server = Table(
    "server",
    metadata,
    _key("id", Integer),
    Column("alive_at", Time),  # the workers' heartbeat
    Column("serving_at", Time),  # the API's
    _required("seconds_lost", Float),  # all the time for which nobody could play, added up
    Column("mail_down_since", Time),
    Column("restored_at", Time),  # set while a restored server is held
    _required("games_finished", BigInteger),
    Column("mailbox_read_at", Time),  # all that reached the IMAP mailbox before this is stored
    Column("mailbox_back_at", Time),  # when it was first read again after the last break
    Column("listen_url", Text),  # of the last `turnpost serve`
)

alerts = Table(
    "alerts",
    metadata,
    _key("subject", Text),
    _required("text", Text),
    _required("raised_at", Time),
)

quotas = Table(
    "quotas",
    metadata,
    _key("subject", Text),
    _required("used", BigInteger),
    _required("resets_at", Time, index=True),
)

# Players

players = Table(
    "players",
    metadata,
    _key("id", Text),
    Column("email", Text),
    Column("email_key", Text, unique=True),  # the address in lower case
    _required("name", Text),
    _required("named", Boolean, server_default=true()),  # false while the name is only a guess
    _required("may_invite", Boolean),
    _required("disabled", Boolean),
    _required("time_zone", Text),
    Column("quiet_hours", Json),
    Column("mail_problem", Text),  # why the address is taken for dead
    Column("refused_at", Time),  # set while a mail to them that was refused still waits
    Column("refused_alone_at", Time),  # when their mail last failed while nobody else's did
    _required("unsubscribed", Boolean),
    Column("mail_key", Text),  # signs the links in their mail; changes with the address
    Column("reminded_at", Time),
    _required("listed", Boolean, server_default=true()),  # in the directory, once they are named
    _required("seat_offers", Boolean, server_default=false()),  # is mailed of vacant seats
    _required("created_at", Time),
)

vacations = Table(
    "vacations",
    metadata,
    _player(primary_key=True),
    _key("starts_at", Time),
    _required("ends_at", Time),
)

tokens = Table(
    "tokens",
    metadata,
    _key("id", Text),
    _required("hash", Text, unique=True),
    _required("name", Text),
    _required("admin", Boolean),
    _player(index=True),
    _game(),  # set if it opens only the player's seat in that game
    _required("created_at", Time),
    Column("expires_at", Time),
    _index_where("game_id IS NOT NULL", "game_id"),
)

# The secrets that mail carries: links, reply addresses and sign-in codes.
codes = Table(
    "codes",
    metadata,
    _key("hash", Text),
    _required("purpose", Text),
    _player(index=True),
    _game(index=True),
    Column("step", Integer),
    Column("email", Text),  # the address that it confirms
    Column("expires_at", Time),
    Column("used_at", Time),
    Column("mail", Text),  # the same for all the codes of one mail
    Column("fingerprint", LargeBinary),  # of that mail's words, if the code is its reply address
    Column("topic", Json),  # what a reply to it answers, such as a message
)

# Apart from the tokens, since whoever holds a token can revoke it.
new_browsers = Table(
    "new_browsers",
    metadata,
    _key("id", Text),
    _player(nullable=False, index=True),
    _game(nullable=False, index=True),
    _required("at", Time),
    Column("told_in", BigInteger),  # the id of the notice whose mail told the player
)

webhooks = Table(
    "webhooks",
    metadata,
    _key("id", Text),
    _player(index=True),  # null for the admin's, which hear of every game
    _required("url", Text),
    _required("form", Text),
    _required("secret", Text),
    _required("created_at", Time),
    Column("stopped_because", Text),
    Column("wait_until", Time),  # from its last Retry-After
)

# Games

materials = Table(
    "materials",
    metadata,
    _key("id", Text),  # from the content
    _required("rules", Text),
    _required("name", Text),
    _required("data", Packed),
    _required("created_at", Time),
)

# The uploaded materials that the club can choose by name.
library = Table(
    "library",
    metadata,
    Column("material_id", Text, ForeignKey("materials.id"), primary_key=True),
    _required("rules", Text),
    _required("name", Text),
    _required("name_key", Text),  # the name, folded
    _player(),  # who uploaded it; null for the admin's token
    UniqueConstraint("rules", "name_key"),
)

# `store.game` says what the columns of the next two mean.
games = Table(
    "games",
    metadata,
    _key("id", Text),
    _required("name", Text),
    _required("rules", Text),
    _required("options", Text),
    Column("material_id", Text, ForeignKey("materials.id")),
    Column("clock", Json),
    _required("seed", Text),
    _player("host_id"),
    Column("ref", Text),
    Column("ref_key", Text),
    _required("private_messages", Boolean, server_default=true()),
    _required("created_at", Time),
    _required("status", Text),
    _required("version", Integer),
    _required("step", Integer),
    Column("entry", Integer),
    Column("standing", Text),
    _required("closed", Boolean),
    _required("failures", Integer),
    _required("unattended", Integer),
    Column("clock_started_at", Time),
    Column("deadline", Time),
    Column("paused_at", Time),
    _required("seconds_lost", Float),
    Column("resolve_at", Time),
    Column("timeout_at", Time),
    Column("remind_at", Time),
    Column("due_at", Time),
    Column("finished_at", Time),
    Column("finish_number", BigInteger),
    Column("pending_inputs", Text),
    Column("paused_by", Text),
    Column("reopened_for", Time),
    _required("host_seconds", Float, server_default="0"),
    Column("review_at", Time),
    _required("rated", Boolean, server_default=false()),
    _required("public", Boolean, server_default=false()),
    Column("correction", Json),
    Column("competition_id", Text),
    _index_where("public", "status", "id"),
    _index_where("host_id IS NOT NULL", "host_id", "id"),
    _index_where("ref_key IS NOT NULL", "ref_key", unique=True),
    _index_where("due_at IS NOT NULL", "due_at"),
    _index_where("resolve_at IS NOT NULL", "resolve_at"),
    _index_where("review_at IS NOT NULL", "review_at"),
    _index_where("finish_number IS NOT NULL", "finish_number"),
)

seats = Table(
    "seats",
    metadata,
    _game(primary_key=True),
    _key("number", Integer),
    _required("name", Text),
    Column("team", Text),
    _player(),
    _required("status", Text),
    _required("bot", Boolean),
    _required("vacant", Boolean),
    _required("waiting", Boolean),
    _required("overdue", Boolean),
    _required("misses", Integer),
    Column("began_at", Time),
    Column("timing", Json),
    _required("mailed_entry", Integer),
    Column("former_players", Json),
    Column("notice_step", Integer),
    _required("extra_seconds", Float, server_default="0"),
    _required("own_extra_seconds", Float, server_default="0"),
    _required("silent_seconds", Float, server_default="0"),
    Column("awaited_since", Time),
    Column("move_since", Time),
    _required("mail", Text, server_default="all"),
    Column("seen_at", Time),
    Column("missed", Json),
    Column("mailed_terms", BigInteger),
    Column("stored_bank", Text),
    Index(None, "player_id", "game_id"),
    _index_where("vacant", "game_id"),
    _index_where("former_players IS NOT NULL", "game_id", "number"),
)

standstills = Table(
    "standstills",
    metadata,
    _key("id", Serial),
    _game(index=True),  # the one that was paused; null for an outage
    _required("starts_at", Time),
    _required("ends_at", Time),
    sqlite_autoincrement=True,
)

missed_deadlines = Table(
    "missed_deadlines",
    metadata,
    _game(primary_key=True),
    _player(primary_key=True, index=True),
    _key("clock_started_at", Time),  # which of the game's deadlines it was
)

# When a player last heard of their turn, in each way. `service.games.extra_time` has the rule.
told = Table(
    "told",
    metadata,
    _game(primary_key=True),
    _player(primary_key=True),
    _key("way", Text),
    _required("step", Integer),
    _required("seconds_late", Float),
    Column("notice_id", BigInteger),
)

entries = Table(
    "entries",
    metadata,
    _game(primary_key=True),
    _key("step", Integer),
    _key("number", Integer),
    _required("body", Packed),
    _required("state", Packed),
    _required("created_at", Time),
)

order_lists = Table(
    "order_lists",
    metadata,
    _game(primary_key=True),
    _key("step", Integer),
    _key("seat", Integer),
    _required("orders", Json),
    _required("digest", Text),
    Column("committed_at", Time),
    Column("save_as", Text),
    Column("written_at", Time),
)

files = Table(
    "files",
    metadata,
    _key("id", Text),
    _game(nullable=False, index=True),
    _required("step", Integer),
    _required("seat", Integer),
    _required("name", Text),
    _required("digest", Text),
    _required("size", BigInteger),
    _required("state", Text),  # uploading, published, rewound, unplayed or pruned
    _required("downloads", Integer),
    _required("direction", Text, server_default="in"),  # in from its seat, or out to it
    _required("created_at", Time),
    _index_where("state = 'uploading'", "created_at"),
)

file_chunks = Table(
    "file_chunks",
    metadata,
    Column("file_id", Text, ForeignKey("files.id", ondelete="CASCADE"), primary_key=True),
    _key("number", Integer),
    _required("data", LargeBinary),
)

log = Table(
    "log",
    metadata,
    _key("id", Serial),
    _game(nullable=False, index=True),
    _required("at", Time),
    _required("actor", Text),  # admin, host, server or seat
    Column("seat", Integer),
    _required("act", Text),
    _required("data", Json),
    sqlite_autoincrement=True,
)

messages = Table(
    "messages",
    metadata,
    _key("id", Serial),
    _game(nullable=False, index=True),
    _player(nullable=False, index=True),
    _required("seat", Integer),
    Column("team", Text),  # set if only that team may read it
    Column("readers", Text),  # set if only those players may: their ids, with spaces between
    Column("to_seats", Json),
    Column("key", Text),  # chosen by the sender, so that a repeat is known
    _required("text", Text),
    _required("at", Time),
    sqlite_autoincrement=True,
)

# The last message of each conversation that a player has been mailed.
mailed_messages = Table(
    "mailed_messages",
    metadata,
    _game(primary_key=True),
    _player(primary_key=True),
    _key("conversation", Text),
    _required("message_id", BigInteger),
)

proposals = Table(
    "proposals",
    metadata,
    _key("id", Text),
    _game(nullable=False, index=True),
    _required("turn", Integer),
    _player(nullable=False),
    _required("act", Json),
    _required("consents", Json),  # players' ids, so that a substitute isn't bound
    _required("state", Text),
    _required("created_at", Time),
    Column("seat", Integer),
    Column("facts", Json),
)

# Ratings

pools = Table(
    "pools",
    metadata,
    _key("name", Text),
    _required("title", Text),
    Column("rate_from", BigInteger),  # set while the results from that number on wait to be rated
)

# Each rated player of each rated game. It outlasts the game, whose deletion changes no rating.
rated_seats = Table(
    "rated_seats",
    metadata,
    Column("pool", Text, ForeignKey("pools.name"), primary_key=True),
    _key("number", BigInteger),  # the game's first `finish_number`
    _key("seat", Integer),
    _required("game_id", Text),
    _player(nullable=False),
    _required("finished_at", Time),
    Column("side", Integer),  # these two are null if the result doesn't count
    Column("place", Integer),
    Column("mu", Float),  # these three are the player's rating after the game
    Column("sigma", Float),
    Column("games", Integer),
    UniqueConstraint("game_id", "seat"),
    Index(None, "player_id", "pool", "number"),
)

# Each player's latest rating, so that a pool's table reads no results.
ratings = Table(
    "ratings",
    metadata,
    Column("pool", Text, ForeignKey("pools.name"), primary_key=True),
    _player(primary_key=True),
    _required("mu", Float),
    _required("sigma", Float),
    _required("games", Integer),
)

# Competitions

competitions = Table(
    "competitions",
    metadata,
    _key("id", Text),
    _required("name", Text),
    _required("format", Text),
    Column("rounds", Integer),
    _player("organiser_id"),  # null for the admin's token
    Column("ref_key", Text, unique=True),
    _required("rules", Text),
    _required("options", Text),
    _required("shown_options", Json),
    Column("material_id", Text, ForeignKey("materials.id")),
    _required("clock", Json),
    _required("private_messages", Boolean),
    _required("pool", Text),
    _required("created_at", Time),
    _required("status", Text),
    _required("version", Integer),
    Column("due_at", Time),
    _index_where("due_at IS NOT NULL", "due_at"),
)

entrants = Table(
    "entrants",
    metadata,
    _competition(primary_key=True),
    _player(primary_key=True, index=True),
    Column("seed", Integer),
    _required("status", Text),
    _required("games_at_once", Integer),
    _required("joined_at", Time),
)

NEEDS_GAME = "game_id IS NULL AND outcome IS NULL"

matches = Table(
    "matches",
    metadata,
    _key("id", Serial),
    _competition(nullable=False),
    _required("key", Text),
    _required("round", Integer),
    _player("first_id", nullable=False),
    _player("second_id"),  # null for a bye
    Column("outcome", Text),
    _required("walkover", Boolean),
    Column("game_id", Text, unique=True),  # the game may have been deleted
    Column("decided_at", Time),
    Column("stuck_since", Time),
    UniqueConstraint("competition_id", "key"),
    Index(None, "competition_id", "decided_at"),
    _index_where(NEEDS_GAME, "id"),
    sqlite_autoincrement=True,
)

# Mail

STUCK = "state IN ('blocked', 'failed')"
"""A query has to spell this out, with no parameters, to be given the index."""

outbox = Table(
    "outbox",
    metadata,
    _key("id", Serial),
    _required("key", Text, unique=True),  # in the Message-ID, or a webhook's id
    _required("channel", Text),  # mail or webhook
    _required("kind", Text),
    _player(),
    _game(),
    Column("step", Integer),
    _required("data", Json),
    _required("state", Text),  # queued, sent, dropped, blocked or failed
    _required("attempts", Integer),
    Column("last_error", Text),
    Column("sent_to", Text),
    _required("created_at", Time),
    Column("due_at", Time),
    Column("sent_at", Time),
    _required("lane", Text, server_default=""),  # those of one lane go in order
    _required("holds_lane", Boolean, server_default=false()),  # the others wait, until `due_at`
    _required("urgent", Boolean, server_default=false()),
    Column("own_id", Integer),  # what its player knows it by; null in 0.1.0's, which go by `id`
    Index(None, "player_id", "id"),
    Index(None, "game_id", "id"),
    _index_where("due_at IS NOT NULL", "channel", "urgent", "due_at", "id"),
    _index_where("state = 'queued'", "lane", "id"),
    _index_where("holds_lane", "lane", "due_at"),
    _index_where(STUCK, "channel", "state"),
    sqlite_autoincrement=True,
)

inbox = Table(
    "inbox",
    metadata,
    _key("id", Serial),
    _required("digest", Text, unique=True),
    Column("message_key", Text, unique=True),  # stands for the Message-ID, once it is acted on
    _player(index=True),
    _required("state", Text),  # queued, done or set_aside
    Column("outcome", Text),
    _required("attempts", Integer),
    _required("received_at", Time),
    Column("arrived_at", Time),  # when it reached the IMAP mailbox, if it came that way
    Column("due_at", Time),
    Column("raw", LargeBinary),  # its start, kept only until it is done
    _index_where("due_at IS NOT NULL", "due_at"),
    sqlite_autoincrement=True,
)

# What follows a large message's `raw`.
inbox_chunks = Table(
    "inbox_chunks",
    metadata,
    Column("message_id", BigInteger, ForeignKey("inbox.id", ondelete="CASCADE"), primary_key=True),
    _key("number", Integer),
    _required("data", LargeBinary),
)
